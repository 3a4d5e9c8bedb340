#include "server/quality_checks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "server/check_body.h"

namespace tieout {
namespace {

const std::vector<std::string> kBodyMembers = {"rule",   "container_id", "description", "fields",
                                               "filter", "status",       "properties"};

std::string NameOfCheck(int64_t id) { return fmt::format("check #{}", id); }

/// Returns the request's body without the members that the server derives, so that a fetched check can be sent back
/// whole.
Json BodyIn(const Request& request) {
  std::vector<std::string> members = kBodyMembers;
  const std::vector<std::string> derived = {"id",         "name",        "read_only",   "target",           "reference",
                                            "definition", "last_status", "last_run_at", "active_anomalies", "trend"};
  members.insert(members.end(), derived.begin(), derived.end());
  Json body = request.Object(members);
  for (const std::string& name : derived) body.erase(name);
  return body;
}

Json TableText(const Check& check, Side side) {
  const auto& source = check.tables[side].source;
  return source ? Text(source->name + ": " + SomeOf(check.datasets[side], 3)) : Json();
}

}  // namespace

QualityChecks::QualityChecks(const Suite& suite, HistoryStore& store, Datastores& datastores)
    : suite_(&suite), store_(&store), datastores_(&datastores) {
  store.With([&](Connection& connection) {
    connection.Transact([&] {
      for (const Check& check : suite.checks)
        from_suite_[suite_ids_.emplace_back(IdFor(connection, "quality_checks", "suite", suite.name, check.name))] =
            &check;
    });
  });
}

Routes QualityChecks::routes() {
  const auto get = [this](const Request& request) {
    Json json = Describe(request.id);
    if (json.is_null()) throw HttpError::NotFound("check", request.id);
    return json;
  };
  return {{"GET", "/quality-checks", "All checks, with their last status and trend",
           std::bind_front(&QualityChecks::List, this), "", "Check[]"},
          {"POST",
           "/quality-checks",
           "Create a check",
           std::bind_front(&QualityChecks::Create, this),
           "CheckBody",
           "Check",
           {},
           201},
          {"GET", "/quality-checks/{id}", "One check", get, "", "Check"},
          {"PUT", "/quality-checks/{id}", "Replace the members that are given",
           std::bind_front(&QualityChecks::Update, this), "CheckBody", "Check"},
          {"DELETE",
           "/quality-checks/{id}",
           "Delete a check; its results stay",
           std::bind_front(&QualityChecks::Delete, this),
           "",
           "",
           {},
           204}};
}

std::optional<Json> QualityChecks::BodyOf(int64_t id) const {
  const std::vector<std::string> bodies = store_->With([&](Connection& connection) {
    return connection.Rows("SELECT body FROM quality_checks WHERE id = ? AND suite = ? AND body NOT NULL",
                           {id, suite_->name}, [](Connection::Row row) { return row.Text(); });
  });
  if (bodies.empty()) return std::nullopt;
  return std::optional<Json>(std::in_place, Json::parse(bodies[0]));
}

Json QualityChecks::EditableBody(int64_t id) const {
  if (from_suite_.contains(id))
    throw HttpError(403, fmt::format("this check is read-only here; edit it in {}", suite_->name));
  std::optional<Json> body = BodyOf(id);
  if (!body) throw HttpError::NotFound("check", id);
  return std::move(*body);
}

std::optional<Check> QualityChecks::Find(int64_t id) const {
  if (const auto found = from_suite_.find(id); found != from_suite_.end()) return *found->second;
  const std::optional<Json> body = BodyOf(id);
  return body ? std::optional(CheckFromBody(*body, NameOfCheck(id), *suite_, *datastores_)) : std::nullopt;
}

std::vector<int64_t> QualityChecks::ActiveIds() const {
  std::vector<int64_t> ids = suite_ids_;
  std::erase_if(ids, [&](int64_t id) { return !from_suite_.at(id)->is_enabled; });
  store_->With([&](Connection& connection) {
    connection.Run("SELECT id FROM quality_checks WHERE suite = ? AND body ->> 'status' = 'Active' ORDER BY id",
                   {suite_->name}, [&](Connection::Row row) { ids.push_back(row.Integer()); });
  });
  return ids;
}

void QualityChecks::AddHistory(const std::string& name, Json& json) const {
  Json trend = Json::array();
  store_->With([&](Connection& connection) {
    // min(status) gives the worst status, because error, fail and pass happen to be in alphabetical order.
    connection.Run(
        "SELECT run_id, started_at, min(status), iif(count(*) = 1, value, NULL) FROM results JOIN runs ON runs.id = "
        "run_id "
        "WHERE check_name = ? AND suite = ? GROUP BY run_id ORDER BY run_id DESC LIMIT 20",
        {name, suite_->name}, [&](Connection::Row row) {
          trend.insert(trend.begin(), Json{{"run_id", row.Integer()},
                                           {"started_at", row.Text()},
                                           {"status", row.Text()},
                                           {"value", TextOrNull(row.TextOrNull())}});
        });
    json["active_anomalies"] = connection.Integer(
        "SELECT count(*) FROM results JOIN anomalies ON result_id = results.id JOIN runs ON runs.id = run_id "
        "WHERE check_name = ? AND suite = ? AND state = 'active'",
        {name, suite_->name});
  });
  json["last_status"] = trend.empty() ? Json() : trend.back()["status"];
  json["last_run_at"] = trend.empty() ? Json() : trend.back()["started_at"];
  json["trend"] = std::move(trend);
}

Json QualityChecks::Describe(int64_t id) const {
  const bool is_from_suite = from_suite_.contains(id);
  const std::optional<Json> body = BodyOf(id);
  if (!is_from_suite && !body) return {};
  std::optional<Check> check;
  try {
    check = body ? CheckFromBody(*body, NameOfCheck(id), *suite_, *datastores_) : *from_suite_.at(id);
  } catch (const HttpError&) {
    // Its datasource has left the suite. It is still shown, so that it can be mended or deleted.
    check.reset();
  }
  Json json = {{"id", id}, {"name", Text(check ? check->name : NameOfCheck(id))}, {"read_only", is_from_suite}};
  for (const std::string& member : kBodyMembers) json[member] = body ? body->value(member, Json()) : Json();
  json["definition"] = check ? Json::parse(check->definition.ToJson()) : Json();
  if (check && is_from_suite) {
    json["rule"] = RuleOf(check->type->name);
    json["description"] = Text(check->definition["description"].text);
    json["fields"] = Array(check->definition["fields"].texts(), Text);
    json["filter"] = Text(check->tables[kLeft].filter);
    json["status"] = check->is_enabled ? "Active" : "Disabled";
  }
  json["target"] = check ? TableText(*check, kLeft) : Json();
  json["reference"] = check ? TableText(*check, kRight) : Json();
  AddHistory(json["name"].get<std::string>(), json);
  return json;
}

Json QualityChecks::List(const Request& request) const {
  const Paging paging(request);
  Json ids = suite_ids_;
  store_->With([&](Connection& connection) {
    connection.Run("SELECT id FROM quality_checks WHERE suite = ? AND body NOT NULL ORDER BY id", {suite_->name},
                   [&](Connection::Row row) { ids.push_back(row.Integer()); });
  });
  Json page = paging.Slice(ids);
  Json items = Json::array();
  for (const Json& id : page["items"]) {
    // A check may have been deleted since its id was listed.
    if (Json item = Describe(id.get<int64_t>()); !item.is_null()) items.push_back(std::move(item));
  }
  page["items"] = std::move(items);
  return page;
}

Json QualityChecks::Create(const Request& request) {
  Json body = BodyIn(request);
  if (body["status"].is_null()) body["status"] = "Active";
  RefuseUnknownColumns(CheckFromBody(body, "new", *suite_, *datastores_), *datastores_);
  int64_t id = 0;
  store_->With([&](Connection& connection) {
    connection.Transact([&] {
      id = connection.Integer("INSERT INTO quality_checks (suite, body) VALUES (?, ?) RETURNING id",
                              {suite_->name, body.dump()});
      connection.Run("UPDATE OR REPLACE quality_checks SET name = ? WHERE id = ?", {NameOfCheck(id), id});
    });
  });
  return Describe(id);
}

Json QualityChecks::Update(const Request& request) {
  const Json changes = BodyIn(request);
  // Validation takes time, and another request may change the check meanwhile. So the write succeeds only if the stored
  // body is still the one that was read, and otherwise the loop starts again.
  for (bool is_written = false; !is_written;) {
    const Json before = EditableBody(request.id);
    Json body = before;
    body.update(changes);
    if (body["status"].is_null()) body["status"] = "Active";
    const Check check = CheckFromBody(body, NameOfCheck(request.id), *suite_, *datastores_);
    // A change of status or description alone opens no table, so a check can be disabled while its database is down.
    if (changes.size() > changes.count("status") + changes.count("description"))
      RefuseUnknownColumns(check, *datastores_);
    is_written = store_->With([&](Connection& connection) {
      return connection.Integer("UPDATE quality_checks SET body = ? WHERE id = ? AND body = ? RETURNING id",
                                {body.dump(), request.id, before.dump()}) != 0;
    });
  }
  return Describe(request.id);
}

Json QualityChecks::Delete(const Request& request) {
  EditableBody(request.id);
  store_->With(
      [&](Connection& connection) { connection.Run("DELETE FROM quality_checks WHERE id = ?", {request.id}); });
  return {};
}

}  // namespace tieout
