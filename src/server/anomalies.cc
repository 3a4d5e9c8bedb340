#include "server/anomalies.h"

#include <algorithm>

#include "base/text.h"

namespace tieout {
namespace {

constexpr const char* kJoined =
    " FROM anomalies JOIN results ON results.id = result_id JOIN runs ON runs.id = run_id "
    "LEFT JOIN quality_checks ON quality_checks.suite = runs.suite AND quality_checks.name = check_name WHERE "
    "runs.suite = ? ";

/// Converts an API status to the lower-case form that the history stores. Throws a 422 for an unknown one.
std::string StateOf(const Json& status, const std::string& place) {
  std::string state = status.is_string() ? AsciiLower(status.get<std::string>()) : "";
  if (!Among(state, {"active", "acknowledged", "resolved"}))
    throw HttpError::Invalid({{place, "status takes Active, Acknowledged or Resolved"}});
  return state;
}

/// Returns the request's id. Throws a 422 unless it asks to archive that anomaly as resolved.
int64_t ToArchive(const Request& request) {
  if (!request.Switch("archive"))
    throw HttpError::Invalid(
        {{"query/archive", "an anomaly is deleted only with its run; pass archive=true to resolve it"}});
  request.OneText("status", {"Resolved"});
  return request.id;
}

class Anomalies {
 public:
  Anomalies(std::string suite, HistoryStore& store, const QualityChecks& checks)
      : suite_(std::move(suite)), store_(&store), checks_(&checks) {}

  Json List(const Request& request) const {
    const Paging paging(request);
    const std::string state = Json(request.Texts("status", {"active", "acknowledged", "resolved"})).dump();
    const std::string condition =
        "AND (?2 = '[]' OR state IN (SELECT value FROM json_each(?2))) AND ?3 IN (0, quality_checks.id) "
        "AND (?4 = 'null' OR quality_checks.id IN (SELECT value FROM json_each(?4))) AND (?5 <> 'only' OR state = "
        "'resolved') ";
    const std::optional<int64_t> datastore = request.Number("datastore");
    const std::string ids = (datastore ? Json(checks_->IdsIn(*datastore)) : Json()).dump();
    const std::string archived = request.OneText("archived", {"include", "only"}).value_or("include");
    const int64_t check = request.Number("quality_check").value_or(0);
    const int64_t total = store_->With([&](Connection& connection) {
      return connection.Integer("SELECT count(*)" + (kJoined + condition), {suite_, state, check, ids, archived});
    });
    return paging.Page(Select(condition + "ORDER BY anomalies.id DESC LIMIT ? OFFSET ?",
                              {suite_, state, check, ids, archived, paging.size, paging.offset()}),
                       total);
  }

  Json Get(const Request& request) const {
    Json anomaly = Summary(request.id);
    const auto [definition, result] = store_->AnomalyDetails(request.id);
    anomaly["definition"] = Json::parse(definition);
    anomaly["result"] = Json::parse(result);
    return anomaly;
  }

  Json SourceRecords(const Request& request) const {
    Json result = std::move(Get(request)["result"]);
    return Paging(request).Slice(result["diff"].is_null() ? result["examples"] : result["diff"]["samples"]);
  }

  Json Update(const Request& request) const {
    Set({request.id}, request.Object({"status"}));
    return Summary(request.id);
  }

  Json UpdateMany(const Request& request) const {
    const Json body = request.Object({"ids", "status"});
    const std::vector<int64_t> ids = IdsOf(body.value("ids", Json()), "body/ids");
    Set(ids, body);
    return {{"updated", ids.size()}};
  }

  Json UpdateEach(const Request& request) const {
    const Json changes = request.Objects({"id", "status"});
    // All are checked first, so that a refusal changes none.
    for (const Json& change : changes) {
      Summary(IdOf(change.value("id", Json()), "body/id"));
      StateOf(change.value("status", Json()), "body/status");
    }
    for (const Json& change : changes) Set({change["id"].get<int64_t>()}, change);
    return {{"updated", changes.size()}};
  }

  Json ArchiveOne(const Request& request) const { return Archive({request}); }

  Json ArchiveEach(const Request& request) const { return Archive(request.Each({"archive", "status"})); }

 private:
  Json Archive(const std::vector<Request>& requests) const {
    std::vector<int64_t> ids(requests.size());
    std::ranges::transform(requests, ids.begin(), ToArchive);
    Set(ids, {{"status", "Resolved"}});
    return {};
  }

  Json Select(const std::string& condition, const std::vector<Connection::Parameter>& parameters) const {
    Json list = Json::array();
    store_->With([&](Connection& connection) {
      connection.Run(
          "SELECT anomalies.id, upper(substr(state, 1, 1)) || substr(state, 2), results.name, type, message, value, "
          "started_at, run_id, quality_checks.id" +
              (kJoined + condition),
          parameters, [&](Connection::Row row) {
            list.push_back({{"id", row.Integer()},
                            {"status", row.Text()},
                            {"name", Text(row.Text())},
                            {"type", row.Text()},
                            {"message", Text(row.Text())},
                            {"actual_text", TextOrNull(row.TextOrNull())},
                            {"created_at", row.Text()},
                            {"run_id", row.Integer()},
                            {"quality_check_id", NumberOrText(row.TextOrNull())}});
          });
    });
    return list;
  }

  Json Summary(int64_t id) const {
    const Json found = Select("AND anomalies.id = ?", {suite_, id});
    if (found.empty()) throw HttpError::NotFound("anomaly", id);
    return found[0];
  }

  /// Sets the status of all these anomalies. If one of them does not exist, it changes none.
  void Set(const std::vector<int64_t>& ids, const Json& body) const {
    const std::string state = StateOf(body.value("status", Json()), "body/status");
    for (const int64_t id : ids) Summary(id);
    store_->With([&](Connection& connection) {
      connection.Run("UPDATE anomalies SET state = ? WHERE id IN (SELECT value FROM json_each(?))",
                     {state, Json(ids).dump()});
    });
  }

  std::string suite_;
  HistoryStore* store_;
  const QualityChecks* checks_;
};

}  // namespace

Routes AnomalyRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks) {
  const auto by = [anomalies = Anomalies(suite, store, checks)](auto method) {
    return std::bind_front(method, anomalies);
  };
  return {
      {"GET",
       "/anomalies",
       "The failures, newest first",
       by(&Anomalies::List),
       "",
       "Anomaly[]",
       {"status", "quality_check", "datastore", "archived"}},
      {"DELETE", "/anomalies", "Archive several", by(&Anomalies::ArchiveEach), "Archivals", "", {}, 204},
      {"PUT", "/anomalies", "Set the status of several", by(&Anomalies::UpdateMany), "StatusesBody", "Updated"},
      {"PATCH", "/anomalies", "Give each of several its own status", by(&Anomalies::UpdateEach), "StatusChanges",
       "Updated"},
      {"DELETE",
       "/anomalies/{id}",
       "Archive one, which resolves it",
       by(&Anomalies::ArchiveOne),
       "",
       "",
       {"archive", "status"},
       204},
      {"GET", "/anomalies/{id}", "One, with the check as it stood and its whole result", by(&Anomalies::Get), "",
       "Anomaly"},
      {"PUT", "/anomalies/{id}", "Acknowledge, resolve or reopen one", by(&Anomalies::Update), "StatusBody", "Anomaly"},
      {"GET", "/anomalies/{id}/source-record", "Its sample rows", by(&Anomalies::SourceRecords), "", "SourceRecord[]"}};
}

}  // namespace tieout
