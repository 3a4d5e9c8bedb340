#include "history/schema.h"

#include <array>

#include "base/error.h"

namespace tieout {
namespace {

/// These bytes spell "Tout" in ASCII.
constexpr int64_t kApplicationId = 0x546F7574;

/// Step n leads from version n to n + 1. A step that has been released is never edited: add another.
constexpr std::array kMigrations = {
    R"sql(
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  suite TEXT NOT NULL,
  started_at TEXT NOT NULL,
  seconds REAL NOT NULL,
  passed INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  errors INTEGER NOT NULL
);
CREATE TABLE results (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  name TEXT NOT NULL,
  check_name TEXT NOT NULL,
  type TEXT NOT NULL,
  status TEXT NOT NULL,
  value TEXT,
  expected TEXT NOT NULL,
  message TEXT NOT NULL,
  figures TEXT NOT NULL,
  seconds REAL NOT NULL
);
CREATE INDEX results_by_run ON results (run_id);
CREATE INDEX results_by_name ON results (name, run_id);
CREATE INDEX results_by_check ON results (check_name, run_id);
CREATE TABLE anomalies (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  result_id INTEGER NOT NULL UNIQUE REFERENCES results ON DELETE CASCADE,
  state TEXT NOT NULL DEFAULT 'active',
  definition TEXT NOT NULL,
  details TEXT NOT NULL
);
)sql",
    // This step adds the server's tables. A check that comes from the suite file has no body.
    R"sql(
CREATE TABLE datastores (id INTEGER PRIMARY KEY, suite TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (suite, name));
CREATE TABLE containers (
  id INTEGER PRIMARY KEY,
  datastore_id INTEGER NOT NULL REFERENCES datastores,
  name TEXT NOT NULL,
  UNIQUE (datastore_id, name)
);
CREATE TABLE quality_checks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  suite TEXT NOT NULL,
  name TEXT,
  body TEXT,
  UNIQUE (suite, name)
);
CREATE TABLE operations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  suite TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'queued',
  message TEXT NOT NULL DEFAULT '',
  check_ids TEXT NOT NULL,
  created_at TEXT NOT NULL,
  started_at TEXT,
  ended_at TEXT,
  run_id INTEGER REFERENCES runs ON DELETE SET NULL
);
CREATE INDEX operations_by_status ON operations (suite, status);
CREATE INDEX operations_by_run ON operations (run_id);
)sql",
    // This step adds the rows that were accepted through the server. `identity` is `line` without its annotations.
    R"sql(
CREATE TABLE accepted_rows (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  check_id INTEGER NOT NULL REFERENCES quality_checks ON DELETE CASCADE,
  result TEXT NOT NULL,
  identity TEXT NOT NULL,
  copy INTEGER NOT NULL,
  line TEXT NOT NULL,
  created_at TEXT NOT NULL,
  UNIQUE (check_id, result, identity, copy)
);
CREATE INDEX accepted_rows_by_result ON accepted_rows (result);
)sql",
    // This step lets an operation keep its verdict and its time when its run is pruned.
    R"sql(
ALTER TABLE operations ADD outcome TEXT;
ALTER TABLE operations ADD seconds REAL;
ALTER TABLE operations ADD is_scan INTEGER NOT NULL DEFAULT 0;
UPDATE operations SET seconds = unixepoch(ended_at) - unixepoch(started_at) WHERE message NOT LIKE 'the server stopped%';
UPDATE operations SET outcome = iif(message LIKE '%, % in error%', 'error', iif(message LIKE '% passed, % failed%', 'fail', 'pass'))
  WHERE status = 'success';
)sql",
};
constexpr auto kVersion = static_cast<int64_t>(kMigrations.size());

int64_t VersionOf(Connection& connection) {
  int64_t id = 0;
  int64_t version = 0;
  int64_t tables = 0;
  // This is a single statement, because another process may be creating the tables at the same time.
  connection.Run("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version", {},
                 [&](Connection::Row row) {
                   id = row.Integer();
                   version = row.Integer();
                   tables = row.Integer();
                 });
  if (id == 0 && version == 0 && tables == 0) return 0;
  if (id != kApplicationId || version < 1)
    Fail("{} is a SQLite database but no tieout history, and was left as it is; name another file with {}",
         connection.path(), "store"_option);
  if (version > kVersion) {
    Fail(
        "{} is a history of version {}, and this tieout knows up to {}; it was left as it is, so upgrade tieout or "
        "name another file with {}",
        connection.path(), version, kVersion, "store"_option);
  }
  return version;
}

}  // namespace

void Migrate(Connection& connection) {
  if (VersionOf(connection) == kVersion) return;
  connection.Transact([&] {
    for (int64_t version = VersionOf(connection); version < kVersion; ++version)
      connection.RunScript(kMigrations[static_cast<size_t>(version)]);
    connection.RunScript(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kVersion));
  });
}

}  // namespace tieout
