#include "server/serve.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "server/accepted_rows.h"
#include "server/anomalies.h"
#include "server/http_server.h"
#include "server/openapi.h"
#include "server/operations.h"
#include "server/repairs.h"

namespace tieout {
namespace {

/// Locks the history for this server. A second server would mistake the first one's running operation for one that was
/// interrupted.
Descriptor ClaimStore(const std::string& store_path) {
  const std::string path = std::filesystem::canonical(store_path).string() + ".lock";
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!lock) Fail("cannot create {}: {}; name another history with {}", path, SystemReason(), "store"_option);
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    Fail("another tieout serve is using {}; stop that one, or name another history with {}", store_path,
         "store"_option);
  return lock;
}

}  // namespace

std::vector<Check> ServerChecksOf(const Suite& suite, HistoryStore& store, const Context& context) {
  const int64_t kept = store.With([&](Connection& connection) {
    return connection.Integer("SELECT count(*) FROM quality_checks WHERE suite = ? AND body NOT NULL", {suite.name});
  });
  if (kept == 0) return {};
  Datastores datastores(suite, store, context);
  return QualityChecks(suite, store, datastores).ActiveKeptChecks();
}

void Serve(const Suite& suite, const ServerOptions& options, const std::function<void(int)>& on_ready,
           Context& context) {
  HistoryStore store(options.store, HistoryStore::IfMissing::kCreate);
  const Descriptor claim = ClaimStore(options.store);
  Datastores datastores(suite, store, context);
  QualityChecks checks(suite, store, datastores);
  Operations operations(suite, store, checks, datastores, context);

  Routes routes = {
      {.method = "GET",
       .path = "/health",
       .summary = "Whether the server answers",
       .handle = [](const Request& /*request*/) { return Json{{"status", "ok"}, {"version", TIEOUT_VERSION}}; },
       .reply = "Health",
       .needs_token = false}};
  for (const Routes& more :
       {datastores.routes(), checks.routes(), operations.routes(), AnomalyRoutes(suite.name, store, checks),
        AcceptedRowRoutes(suite.name, store, checks), RepairRoutes(suite.name, store, checks, context)})
    routes.insert(routes.end(), more.begin(), more.end());
  routes.push_back({.method = "GET",
                    .path = "/openapi.json",
                    .summary = "This description",
                    .handle = [description = DescribeApi(routes)](const Request& /*request*/) { return description; },
                    .needs_token = false});
  Listen(
      routes, options,
      [&](int port) {
        operations.Start();
        on_ready(port);
      },
      context);
}

}  // namespace tieout
