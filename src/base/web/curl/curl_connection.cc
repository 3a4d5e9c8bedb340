#include <curl/curl.h>

#include <exception>
#include <new>

#include "base/error.h"
#include "base/module.h"
#include "base/text.h"
#include "base/url.h"
#include "base/web/connection.h"

namespace tieout {
namespace {

WebReply::Fault FaultOf(CURLcode code) {
  using enum WebReply::Fault;
  switch (code) {
    case CURLE_OK: return kNone;
    case CURLE_OUT_OF_MEMORY: throw std::bad_alloc();
    case CURLE_COULDNT_CONNECT: return kRefused;
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR: return kCut;
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return kPassing;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE: return kUntrusted;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_TOO_MANY_REDIRECTS: return kBadRedirect;
    case CURLE_URL_MALFORMAT: return kMalformedUrl;
    default: return kOther;
  }
}

/// Makes one attempt at a request.
class Transfer {
 public:
  Transfer(CURL* handle, const WebRequest& request, const std::function<bool()>& is_stopped)
      : handle_(handle), request_(&request), is_stopped_(&is_stopped) {}

  void Run(WebReply& reply) {
    reply_ = &reply;
    Configure();
    const CURLcode code = curl_easy_perform(handle_);
    if (failure_) std::rethrow_exception(failure_);
    if ((*is_stopped_)()) throw Interrupted();
    reply.status = Number(CURLINFO_RESPONSE_CODE);
    for (curl_header* header = nullptr; (header = curl_easy_nextheader(handle_, CURLH_HEADER, -1, header)) != nullptr;)
      reply.headers[AsciiLower(header->name)] = header->value;
    const char* url = nullptr;
    curl_easy_getinfo(handle_, CURLINFO_EFFECTIVE_URL, &url);
    reply.url = url != nullptr ? url : request_->url;
    reply.has_open_end = Number(CURLINFO_HTTP_VERSION) < CURL_HTTP_VERSION_2_0 &&
                         !reply.headers.contains("content-length") && !reply.headers.contains("transfer-encoding");
    curl_off_t asked_seconds = 0;
    curl_easy_getinfo(handle_, CURLINFO_RETRY_AFTER, &asked_seconds);
    reply.retry_after_seconds = asked_seconds;
    reply.fault = FaultOf(reply.is_broken_off ? CURLE_OK : code);
    reply.reason = curl_easy_strerror(code);
  }

 private:
  int Number(CURLINFO what) const {
    long number = 0;  // NOLINT(google-runtime-int): curl's type.
    curl_easy_getinfo(handle_, what, &number);
    return static_cast<int>(number);
  }

  void Configure() {
    curl_easy_reset(handle_);
    for (const std::string& header : request_->headers) {
      curl_slist* const longer = curl_slist_append(headers_.get(), header.c_str());
      if (longer == nullptr) throw std::bad_alloc();
      if (!headers_) headers_.reset(longer);
    }
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle_, option, value); };
    set(CURLOPT_URL, request_->url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, SchemeOf(request_->url) == "https" ? "https" : "http,https");
    set(CURLOPT_FOLLOWLOCATION, request_->follows_redirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, "tieout/" TIEOUT_VERSION);
    if (request_->body) set(CURLOPT_POSTFIELDS, request_->body->c_str());
    if (const std::string file = CertificateFile(); !file.empty()) set(CURLOPT_CAINFO, file.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_BUFFERSIZE, 256L << 10);
    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_TIMEOUT, static_cast<long>(request_->most_seconds));  // NOLINT(google-runtime-int): curl's type.
    // These two limit the time without any data, not the duration of the whole request.
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, 60L);
    set(CURLOPT_WRITEDATA, this);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* bytes, size_t /*one*/, size_t size, void* self) {
          return static_cast<Transfer*>(self)->Receive({bytes, size}) ? size : size_t{CURL_WRITEFUNC_ERROR};
        });
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFODATA, this);
    set(
        CURLOPT_XFERINFOFUNCTION, +[](void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
          return static_cast<int>((*static_cast<Transfer*>(self)->is_stopped_)());
        });
  }

  /// Returns whether to go on. No exception may pass through curl.
  bool Receive(std::string_view bytes) noexcept {
    try {
      if (!reply_->file && request_->new_file && Number(CURLINFO_RESPONSE_CODE) == 200)
        reply_->file = request_->new_file();
      if (reply_->file) {
        reply_->file->Append(bytes);
      } else if (reply_->body.size() + bytes.size() <= request_->most_bytes) {
        reply_->body += bytes;
      } else {
        reply_->is_broken_off = true;
      }
      return !reply_->is_broken_off;
    } catch (...) {
      failure_ = std::current_exception();
      return false;
    }
  }

  CURL* handle_;
  const WebRequest* request_;
  const std::function<bool()>* is_stopped_;
  WebReply* reply_ = nullptr;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::exception_ptr failure_;
};

class CurlConnection final : public WebConnection {
 public:
  CurlConnection() {
    if (!handle_) throw std::bad_alloc();
  }

  WebReply Send(const WebRequest& request, const std::function<bool()>& is_stopped) override {
    WebReply reply;
    Transfer(handle_.get(), request, is_stopped).Run(reply);
    return reply;
  }

 private:
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

std::unique_ptr<WebConnection> OpenCurlConnection() { return std::make_unique<CurlConnection>(); }

}  // namespace
}  // namespace tieout

void* TieoutModuleEntry() { return reinterpret_cast<void*>(&tieout::OpenCurlConnection); }
