#include "connectors/storage/web_file.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/url.h"
#include "connectors/remote/web_session.h"
#include "connectors/storage/cached_object.h"

namespace tieout {
namespace {

std::string PublicNameOf(const std::string& url) {
  const size_t path = std::min(url.find_first_of("/?", url.find("://") + 3), url.size());
  return ServerOf(url) + url.substr(path, url.find('?', path) - path);
}

[[noreturn]] void FailStatus(const std::string& name, const WebReply& reply) {
  std::string_view advice = "check the address, or run again later";
  if (reply.status == 401 || reply.status == 403)
    advice = "access is denied, so check the user and password, or that a signed URL is whole and has not expired";
  if (reply.status == 404 || reply.status == 410) advice = "there is no such file, so check the address";
  Fail("{}: {} answered with status {}; {}", name, ServerOf(reply.url), reply.status, advice);
}

/// Reads ranges of one URL. It sends only GET requests, because a signature is valid for one method.
class WebReader final : public ObjectReader {
 public:
  WebReader(std::string url, const Context& context) : url_(std::move(url)), target_(url_), session_(&context) {}

  /// Sends a request to where the URL last led. If that has expired, as a signed one does, it asks the URL again.
  WebReply Send(const std::string& name, WebRequest request) {
    request.follows_redirects = true;
    std::unique_lock lock(mutex_);
    request.url = target_;
    lock.unlock();
    WebReply reply = session_.Send(name, request);
    if (reply.status / 100 == 4 && std::exchange(request.url, url_) != url_) reply = session_.Send(name, request);
    lock.lock();
    if (reply.status / 100 == 2) target_ = reply.url;
    return reply;
  }

  std::optional<ObjectVersion> VersionOf(const std::string& name) override {
    const std::optional<ObjectPiece> piece = Get(name, 0, 1);
    return piece ? std::optional(piece->version) : std::nullopt;
  }

  std::optional<ObjectPiece> Get(const std::string& name, uint64_t offset, size_t size) override {
    WebReply reply =
        Send(name, {.url = {}, .headers = {"Range: " + ByteRange(offset, size)}, .most_bytes = size + 4096});
    if (reply.status == 404 || reply.status == 410) return std::nullopt;
    // The range lay within the file when that was opened, so this is another version.
    if (reply.status == 416) return ObjectPiece();
    if (reply.status == 200)
      Fail("{}: the server stopped sending ranges, perhaps because the file was replaced; run again", name);
    if (reply.status != 206) FailStatus(name, reply);
    return PieceFrom(name, offset, reply.Header("content-range"), reply.Header("etag"), std::move(reply.body));
  }

  void Cancel() override { session_.Cancel(); }

 private:
  std::string url_;
  std::mutex mutex_;
  std::string target_;
  WebSession session_;
};

class RangedWebFile final : public RemoteFile {
 public:
  RangedWebFile(const std::string& name, std::unique_ptr<WebReader> reader, const ObjectPiece& first, Context& context)
      : RemoteFile(name), reader_(std::move(reader)), cache_(context), pool_(context) {
    object_.emplace(name, CachedObject::Means{reader_.get(), &pool_, &cache_}, 0, first);
    object_->Prepare(Need::kEnds);
  }
  ~RangedWebFile() override { reader_->Cancel(); }

  uint64_t size() const override { return object_->size(); }
  void ReadAt(uint64_t offset, size_t size, char* into) const override { object_->ReadAt(offset, size, into); }
  void Prefetch(uint64_t offset, uint64_t size) const override { object_->Prefetch(offset, size); }
  void CheckUnchanged() const override { object_->CheckVersion(reader_->VersionOf(name())); }

 private:
  std::unique_ptr<WebReader> reader_;
  BlockCache cache_;
  std::optional<CachedObject> object_;
  /// This member must come last, since its destructor waits for requests that use the other members.
  RequestPool pool_;
};

}  // namespace

std::shared_ptr<File> OpenWebFile(const std::string& url, std::vector<Note>& notes, Context& context) {
  // A password that is not escaped would be taken for part of the host, and shown.
  if (MaskUrl(url).find(":***@") != std::string::npos && url.find('@') > url.find_first_of("/?#", url.find("://") + 3))
    Fail("{}: the password holds a /, ? or #; write these as %2F, %3F and %23", MaskUrl(url));
  const std::string name = PublicNameOf(url.substr(0, url.find('#')));
  if (url.find('#') != std::string::npos)
    Fail("{}: a web address names one file, and takes no #; name a sheet with {}, or write # as %23", name,
         "sheet"_option);
  auto reader = std::make_unique<WebReader>(url, context);
  const auto new_file = [&] { return std::make_shared<TempFile>(context.temp_directory(), name); };
  const uint64_t head = CachedObject::FirstRange(name, std::nullopt, Need::kEnds).end;
  WebReply reply = reader->Send(name, {.url = {}, .headers = {"Range: " + ByteRange(0, head)}, .new_file = new_file});
  const std::string tag = reply.Header("etag");
  const std::optional<uint64_t> size = SizeInContentRange(reply.Header("content-range"), 0);
  // Only a strong ETag promises that two ranges belong to the same bytes.
  if (reply.status == 206 && size && (size == reply.body.size() || (!tag.empty() && !tag.starts_with("W/")))) {
    const ObjectPiece first = PieceFrom(name, 0, reply.Header("content-range"), tag, std::move(reply.body));
    return std::make_shared<RangedWebFile>(name, std::move(reader), first, context);
  }
  if (reply.status == 206 || reply.status == 416) reply = reader->Send(name, {.url = {}, .new_file = new_file});
  if (reply.status != 200) FailStatus(name, reply);
  if (reply.has_open_end) {
    notes.push_back({"length_unknown", name + ": the server gave no length and no end mark, so a download that was cut "
                                              "short cannot be told from a whole one"});
  }
  return reply.file ? reply.file : new_file();
}

}  // namespace tieout
