#include "server/check_history.h"

namespace tieout {

void AdoptRuns(const std::string& suite, HistoryStore& store) {
  static constexpr const char* kOrphans =
      " FROM runs WHERE suite = ?1 AND NOT EXISTS (SELECT 1 FROM operations WHERE run_id = runs.id)";
  store.With([&](Connection& connection) {
    // Looking first keeps most requests from waiting for another process that writes.
    if (connection.Integer(std::string("SELECT count(*)") + kOrphans, {suite}) == 0) return;
    connection.Run(
        std::string(
            "INSERT INTO operations (suite, status, message, check_ids, created_at, started_at, ended_at, run_id, "
            "outcome, seconds) SELECT suite, 'success', passed || ' passed' || iif(failed, ', ' || failed || ' "
            "failed', "
            "'') || iif(errors, ', ' || errors || ' in error', '') || '; run from the command line', "
            "(SELECT json_group_array(DISTINCT c.id) FROM results JOIN quality_checks c ON c.suite = ?1 AND c.name = "
            "check_name WHERE run_id = runs.id), started_at, started_at, "
            "strftime('%Y-%m-%dT%H:%M:%SZ', started_at, seconds || ' seconds'), id, "
            "iif(errors, 'error', iif(failed, 'fail', 'pass')), seconds") +
            kOrphans + " ORDER BY id",
        {suite});
  });
}

Json HistoryOfCheck(const std::string& suite, int64_t id, const std::string& name, HistoryStore& store) {
  Json json;
  Json trend = Json::array();
  store.With([&](Connection& connection) {
    // min(status) gives the worst status, because error, fail and pass happen to be in alphabetical order. SQLite
    // takes the message from that same row.
    connection.Run(
        "SELECT run_id, started_at, min(status), iif(count(*) = 1, value, NULL), count(*), sum(status <> 'pass'), "
        "iif(type IN ('data_diff', 'is_replica_of'), sum(CAST(value AS INTEGER)), NULL), message, "
        "(SELECT id FROM operations WHERE operations.run_id = runs.id) FROM results JOIN runs ON runs.id = run_id "
        "WHERE check_name = ? AND suite = ? GROUP BY run_id ORDER BY run_id DESC LIMIT 20",
        {name, suite}, [&](Connection::Row row) {
          trend.insert(trend.begin(), Json{{"run_id", row.Integer()},
                                           {"started_at", row.Text()},
                                           {"status", row.Text()},
                                           {"value", TextOrNull(row.TextOrNull())},
                                           {"results", row.Integer()},
                                           {"not_passed", row.Integer()},
                                           {"flagged_rows", NumberOrText(row.TextOrNull())},
                                           {"message", Text(row.Text())},
                                           {"operation_id", NumberOrText(row.TextOrNull())}});
        });
    json["active_anomalies"] = connection.Integer(
        "SELECT count(*) FROM results JOIN anomalies ON result_id = results.id JOIN runs ON runs.id = run_id "
        "WHERE check_name = ? AND suite = ? AND state = 'active'",
        {name, suite});
    json["under_way"] = Json();
    connection.Run(
        "SELECT operations.id, status FROM operations, json_each(check_ids) WHERE suite = ? AND status IN ('queued', "
        "'running') AND value = ? ORDER BY operations.id LIMIT 1",
        {suite, id}, [&](Connection::Row row) { json["under_way"] = {{"id", row.Integer()}, {"status", row.Text()}}; });
  });
  json["last_status"] = trend.empty() ? Json() : trend.back()["status"];
  json["last_run_at"] = trend.empty() ? Json() : trend.back()["started_at"];
  json["trend"] = std::move(trend);
  return json;
}

void RenameInHistory(Connection& connection, const std::string& suite, int64_t id, const std::string& before,
                     const std::string& after) {
  connection.Run(
      "UPDATE results SET check_name = ?3, name = ?3 || substr(name, length(?2) + 1) WHERE check_name = ?2 AND run_id "
      "IN "
      "(SELECT id FROM runs WHERE suite = ?1)",
      {suite, before, after});
  connection.Run("UPDATE accepted_rows SET result = ?3 || substr(result, length(?2) + 1) WHERE check_id = ?1",
                 {id, before, after});
}

}  // namespace tieout
