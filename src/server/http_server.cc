#include "server/http_server.h"

// The library's default is too short a queue for a burst of clients.
#define CPPHTTPLIB_LISTEN_BACKLOG 512
#include <httplib.h>

#include <chrono>
#include <future>
#include <list>
#include <thread>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/url.h"
#include "report/web_files.h"
#include "server/guards.h"

namespace tieout {
namespace {

constexpr size_t kMostBodyBytes = 256 << 10;
/// A connection holds a thread for as long as it is kept alive.
constexpr size_t kMostConnections = 1024;

/// Returns the id in a path that fits the pattern, or 0 if the pattern has no id. Returns nullopt if it does not fit.
std::optional<int64_t> Match(std::string_view pattern, std::string_view path) {
  const size_t at = pattern.find("{id}");
  if (at == std::string_view::npos) return pattern == path ? std::optional<int64_t>(0) : std::nullopt;
  const std::string_view after = pattern.substr(at + 4);
  if (path.size() <= at + after.size() || !path.starts_with(pattern.substr(0, at)) || !path.ends_with(after))
    return std::nullopt;
  const std::optional<uint64_t> id = ParseCount(path.substr(at, path.size() - at - after.size()));
  return id && *id <= INT64_MAX ? std::optional(static_cast<int64_t>(*id)) : std::nullopt;
}

void SendFile(const std::shared_ptr<File>& file, httplib::Response& response) {
  response.set_header("Content-Disposition", "attachment");
  response.set_content_provider(file->size(), "text/plain; charset=utf-8",
                                [file](size_t offset, size_t length, httplib::DataSink& sink) {
                                  const Buffer part = file->Read(offset, std::min<size_t>(length, 1 << 20));
                                  return sink.write(part.data(), part.size());
                                });
}

void AnswerApi(const Routes& routes, const ServerOptions& options, const httplib::Request& request,
               httplib::Response& response) {
  const std::string_view path = std::string_view(request.path).substr(4);
  const auto fits_path = [&](const Route& route) { return Match(route.path, path).has_value(); };
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  const auto route =
      std::ranges::find_if(routes, [&](const Route& one) { return one.method == method && fits_path(one); });
  if (route == routes.end() || route->needs_token)
    RefuseWithoutToken(request.get_header_value("Authorization"), options);
  if (route == routes.end())
    throw HttpError(std::ranges::any_of(routes, fits_path) ? 405 : 404, "no such route; /api/openapi.json lists them");
  const Request admitted{.id = Match(route->path, path).value_or(0),
                         .query = {request.params.begin(), request.params.end()},
                         .body = request.body};
  admitted.RefuseParametersBut(route->AllParameters());
  if (route->download) return SendFile(route->download(admitted), response);
  const Json reply = route->handle(admitted);
  response.status = route->status;
  if (route->status != 204)
    response.set_content(reply.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace),
                         "application/json");
}

void AnswerFile(const httplib::Request& request, httplib::Response& response) {
  static const std::map<std::string, std::string> kTypes = {
      {"html", "text/html"}, {"css", "text/css"}, {"js", "text/javascript"}, {"svg", "image/svg+xml"}};
  const std::string path =
      request.path == "/" ? "app/index.html" : request.path.substr(std::min<size_t>(request.path.size(), 1));
  const auto file = std::ranges::find(WebFiles(), path, &WebFile::path);
  const auto type = kTypes.find(Split(path, '.').back());
  if (file == WebFiles().end() || type == kTypes.end() || !Among(request.method, {"GET", "HEAD"}))
    throw HttpError(404, "no such page");
  response.set_content(file->bytes.data(), file->bytes.size(), type->second + "; charset=utf-8");
}

void Answer(const Routes& routes, const ServerOptions& options, const httplib::Request& request,
            httplib::Response& response) {
  const auto refuse = [&](const HttpError& error) {
    response.status = error.status();
    if (error.status() == 401) response.set_header("WWW-Authenticate", "Bearer");
    response.set_content(error.what(), "application/json");
  };
  try {
    RefuseOtherSites(request.get_header_value("Host"), request.get_header_value("Origin"), options);
    request.path.starts_with("/api/") ? AnswerApi(routes, options, request, response) : AnswerFile(request, response);
  } catch (const HttpError& error) {
    refuse(error);
  } catch (const std::exception& error) {
    refuse(HttpError(500, MaskUrlsIn(Explain(error))));
  }
}

/// Gives each connection a thread of its own. The library's pool starts too few when many clients connect at once, and
/// the later ones then wait for the slowest of the earlier.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the library names these.
  bool enqueue(std::function<void()> serve) override {
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (threads_.size() >= kMostConnections) return false;
    try {
      threads_.push_back(std::async(std::launch::async, std::move(serve)));
    } catch (const std::system_error&) {
      return false;
    }
    return true;
  }

  void shutdown() override { threads_.clear(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  /// Only the listening thread uses this list. Destroying a future waits for its thread.
  std::list<std::future<void>> threads_;
};

void Configure(httplib::Server& server) {
  server.new_task_queue = [] { return new ThreadPerConnection(); };
  server.set_payload_max_length(kMostBodyBytes);
  server.set_tcp_nodelay(true);
  // This replaces the library's SO_REUSEPORT, under which a second server would silently share the port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_default_headers({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
       "base-uri 'none'; "
       "form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "no-referrer"},
      {"Cache-Control", "no-store"},
  });
  server.set_error_handler([](const httplib::Request& /*request*/, httplib::Response& response) {
    if (!response.body.empty()) return;
    const std::string reason =
        response.status == 413
            ? fmt::format("a body may have {} at most, and must be sent as application/json", PrintSize(kMostBodyBytes))
            : httplib::status_message(response.status);
    response.set_content(HttpError(response.status, reason).what(), "application/json");
  });
}

}  // namespace

void Listen(const Routes& routes, const ServerOptions& options, const std::function<void(int)>& on_ready,
            Context& context) {
  httplib::Server server;
  Configure(server);
  const httplib::Server::Handler answer = [&](const httplib::Request& request, httplib::Response& response) {
    Answer(routes, options, request, response);
  };
  // There is a pattern for each depth of path, because a regular expression's matcher would recurse on every character.
  for (std::string pattern = "/"; pattern.size() < 20;
       pattern += fmt::format("{}:p{}", pattern.size() > 1 ? "/" : "", pattern.size()))
    server.Get(pattern, answer)
        .Post(pattern, answer)
        .Put(pattern, answer)
        .Delete(pattern, answer)
        .Patch(pattern, answer);

  const int port = options.port == 0 ? server.bind_to_any_port(options.host)
                                     : (server.bind_to_port(options.host, options.port) ? options.port : -1);
  if (port < 0)
    Fail("cannot listen on port {} of {}: {}; choose another with {} or {}", options.port, options.host, SystemReason(),
         "port"_option, "host"_option);
  on_ready(port);
  const std::jthread watcher([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (context.interrupted()) server.stop();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  server.listen_after_bind();
  context.CheckInterrupt();
  Fail("the server stopped listening: {}; start it again", SystemReason());
}

}  // namespace tieout
