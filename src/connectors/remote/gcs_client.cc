#include "connectors/remote/gcs_client.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/remote/google_login.h"
#include "connectors/remote/json_answer.h"

// Arrow's GCS file system is not used. It leaves folders without a marker out of a listing, and takes three requests to
// read a range.

namespace tieout {
namespace {

/// Speaks the JSON API of Google Cloud Storage.
class GcsBucket final : public StoreClient {
 public:
  GcsBucket(const StoreAddress& address, const Properties& granted) : bucket_(address.bucket) {
    std::string token = FirstProperty(granted, {"gcs.oauth2.token"});
    origin_ = token.empty() ? "GOOGLE_OAUTH_ACCESS_TOKEN" : "the token that the catalog gives";
    // The user's own token never goes to a server that a catalog names.
    if (!token.empty())
      endpoint_ = EndpointFrom(FirstProperty(granted, {"gcs.service.host"}), "gcs.service.host", address.Store());
    if (const std::string host = FirstVariable({"STORAGE_EMULATOR_HOST"}); endpoint_.empty() && !host.empty())
      endpoint_ =
          EndpointFrom((SchemeOf(host).empty() ? "http://" : "") + host, "STORAGE_EMULATOR_HOST", address.Store());
    if (token.empty()) token = Trim(FirstVariable({"GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN"}));
    GoogleLogin login{.origin = origin_, .issuer = {}};
    if (token.empty()) login = FindGoogleLogin(session_, address.Store(), /*is_emulator=*/!endpoint_.empty());
    origin_ = login.origin;
    token_.emplace(token, login.issuer);
    if (endpoint_.empty()) endpoint_ = "https://storage.googleapis.com";
  }

  std::optional<ObjectVersion> VersionOf(const std::string& path) override {
    const WebReply reply = token_->Send(session_, path, {.url = UrlOf(path) + "?fields=size,generation"});
    if (reply.status == 404) return std::nullopt;
    if (reply.status != 200) Explain(path, reply);
    return VersionIn(path, JsonIn(reply.body));
  }

  std::optional<ObjectPiece> Get(const std::string& path, uint64_t offset, size_t size) override {
    // Unless gzip is accepted, an object that is stored with that encoding is unpacked and sent whole.
    WebReply reply = token_->Send(session_, path,
                                  {.url = UrlOf(path) + "?alt=media",
                                   .headers = {"Range: " + ByteRange(offset, size), "Accept-Encoding: gzip"},
                                   .most_bytes = size + 4096});
    if (reply.status == 404) return std::nullopt;
    if (reply.status == 416) return NothingOf(path);
    if (reply.status != 200 && reply.status != 206) Explain(path, reply);
    if (reply.is_broken_off || reply.Header("x-goog-generation").empty()) FailStrangeAnswer(path);
    return PieceFrom(path, offset, reply.Header("content-range"), reply.Header("x-goog-generation"),
                     std::move(reply.body));
  }

  ListingPage List(const std::string& folder, bool is_recursive, const std::string& token) override {
    const std::string query = FormOf({{"prefix", KeyPrefixOf(folder)},
                                      {"delimiter", is_recursive ? "" : "/"},
                                      {"pageToken", token},
                                      {"fields", "items(name,size,generation),prefixes,nextPageToken"}});
    const WebReply reply = token_->Send(session_, folder, {.url = ObjectsUrl() + '?' + query});
    if (reply.status == 404) Fail("{}: there is no bucket \"{}\" at {}; check its name", folder, bucket_, endpoint_);
    if (reply.status != 200) Explain(folder, reply);
    const nlohmann::json answer = JsonIn(reply.body);
    if (!answer.is_object()) FailStrangeAnswer(folder);
    ListingPage page{.objects = {}, .next = TextAt(answer, "/nextPageToken")};
    for (const nlohmann::json& prefix : ValueAt(answer, "/prefixes"))
      page.objects.push_back({.key = TextAt(prefix, "")});
    for (const nlohmann::json& item : ValueAt(answer, "/items"))
      page.objects.push_back({.key = TextAt(item, "/name"), .version = VersionIn(folder, item)});
    return page;
  }

  void Cancel() override { session_.Cancel(); }

 private:
  std::string ObjectsUrl() const { return fmt::format("{}/storage/v1/b/{}/o", endpoint_, PercentEncode(bucket_)); }
  std::string UrlOf(const std::string& path) const {
    return ObjectsUrl() + '/' + PercentEncode(StoreAddress::Of(path).key);
  }

  ObjectVersion VersionIn(const std::string& path, const nlohmann::json& object) const {
    const std::optional<uint64_t> size = ParseCount(TextAt(object, "/size"));
    if (!size) FailStrangeAnswer(path);
    return {.size = *size, .tag = TextAt(object, "/generation")};
  }

  [[noreturn]] void FailStrangeAnswer(const std::string& path) const {
    Fail("{}: {} does not answer as Google Cloud Storage does; check STORAGE_EMULATOR_HOST and any proxy", path,
         endpoint_);
  }

  [[noreturn]] void Explain(const std::string& path, const WebReply& reply) {
    const std::string words = token_->Hide(TextAt(JsonIn(reply.body), "/error/message"));
    const std::string detail = fmt::format("status {}{}{}", reply.status, words.empty() ? "" : ": ", words);
    if (reply.status != 401 && reply.status != 403)
      Fail("{}: the request to {} failed ({}); check the location, or run again later", path, endpoint_, detail);
    throw AccessDenied(fmt::format("{}: access denied by {} ({}); check {}", path, endpoint_, detail, origin_));
  }

  std::string bucket_;
  std::string endpoint_;
  /// Names the setting to check if access is denied.
  std::string origin_;
  WebSession session_;
  std::optional<BearerToken> token_;
};

}  // namespace

std::unique_ptr<StoreClient> ConnectGcs(const StoreAddress& address, const Properties& granted) {
  return std::make_unique<GcsBucket>(address, granted);
}

}  // namespace tieout
