#include "server/quality_checks.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/sha256.h"
#include "base/text.h"
#include "server/check_body.h"
#include "server/check_history.h"

namespace tieout {
namespace {

const std::vector<std::string> kBodyMembers = {
    "rule",   "container_id", "description", "fields", "filter",
    "status", "properties",   "coverage",    "tags",   "additional_metadata"};
const std::vector<std::string> kDeletionParameters = {"archive", "status", "delete_anomalies"};
constexpr std::string_view kUnnamed = "check #";

std::string DefaultName(int64_t id) { return fmt::format("{}{}", kUnnamed, id); }

/// Holds what a request asks to change in a check.
struct CheckEdit {
  /// The members that the server derives are dropped, so that a fetched check can be sent back whole.
  explicit CheckEdit(const Request& request) {
    const std::vector<std::string> others = {"name",        "if_revision",      "anomaly_message_field",
                                             "id",          "read_only",        "target",
                                             "reference",   "definition",       "yaml",
                                             "problem",     "revision",         "last_status",
                                             "last_run_at", "active_anomalies", "under_way",
                                             "trend"};
    std::vector<std::string> members = kBodyMembers;
    members.insert(members.end(), others.begin(), others.end());
    body = request.Object(members);
    const Json given_name = body.value("name", Json());
    if (!given_name.is_null() && !given_name.is_string())
      throw HttpError::Invalid({{"body/name", "name takes a text"}});
    if (given_name.is_string() && !given_name.get<std::string>().starts_with(kUnnamed))
      name = Trim(given_name.get<std::string>());
    if (!body.value("anomaly_message_field", Json()).is_null())
      throw HttpError::Invalid(
          {{"body/anomaly_message_field", "an anomaly's message cannot come from a field; leave this out"}});
    if_revision = body.value("if_revision", Json());
    for (const std::string& member : others) body.erase(member);
  }

  Json body;
  /// An empty name asks for the default one.
  std::optional<std::string> name;
  Json if_revision;
};

/// The status is left out, so that switching a check off does not spoil an edit that is under way.
std::string RevisionOf(const std::string& name, Json body) {
  body.erase("status");
  return Sha256(name + body.dump()).substr(0, 16);
}

Json TableText(const Check& check, Side side) {
  const auto& source = check.tables[side].source;
  return source ? Text(source->name + ": " + SomeOf(check.datasets[side], 3)) : Json();
}

std::string AsSuiteEntry(const Check& check) {
  std::string yaml;
  for (const Node& member : check.definition.children) {
    if (member.key != "enabled" || member.is_false())
      yaml += fmt::format("{} {}: {}\n", yaml.empty() ? "-" : " ", member.key, member.ToYaml());
  }
  return yaml;
}

bool IsArchived(const Json& status) { return status == "Discarded" || status == "Invalid"; }

/// Returns a check that ends in an error. Its definition has the reason under `problem`.
Check BrokenCheck(const std::string& name, const Json& body, const HttpError& error) {
  const std::string reason = Json::parse(error.what())["detail"][0].value("msg", "");
  const auto type = std::ranges::find(CheckType::All(), body.value("rule", ""),
                                      [](const CheckType& one) { return RuleOf(one.name); });
  return {.name = name,
          .type = type == CheckType::All().end() ? CheckType::All().data() : &*type,
          .definition = Node{.kind = Node::Kind::kMap}.With("problem", reason),
          .is_enabled = body.value("status", "") == "Active",
          .timeout_seconds = std::nullopt,
          .tables = {},
          .datasets = {},
          .lists_tables = false,
          .measure = [reason](const Task& /*task*/) -> std::vector<CheckResult> { Fail("{}", reason); }};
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
  return {{.method = "GET",
           .path = "/quality-checks",
           .summary = "The checks, with their last status and trend",
           .handle = std::bind_front(&QualityChecks::List, this),
           .reply = "Check[]",
           .parameters = {"datastore", "container", "tag", "status", "archived"}},
          {.method = "POST",
           .path = "/quality-checks",
           .summary = "Create a check",
           .handle = std::bind_front(&QualityChecks::Create, this),
           .body = "CheckBody",
           .reply = "Check",
           .status = 201},
          {"GET", "/quality-checks/{id}", "One check", [this](const Request& request) { return Get(request.id); }, "",
           "Check"},
          {"PUT", "/quality-checks/{id}", "Replace the members that are given",
           std::bind_front(&QualityChecks::Update, this), "CheckBody", "Check"},
          {.method = "DELETE",
           .path = "/quality-checks/{id}",
           .summary = "Delete or archive a check; its results stay",
           .handle = [this](const Request& request) { return Delete({request}); },
           .parameters = kDeletionParameters,
           .status = 204},
          {.method = "DELETE",
           .path = "/quality-checks",
           .summary = "Delete or archive several",
           .handle = [this](const Request& request) { return Delete(request.Each(kDeletionParameters)); },
           .body = "CheckDeletions",
           .status = 204}};
}

std::optional<QualityChecks::Kept> QualityChecks::KeptOne(int64_t id) const {
  if (from_suite_.contains(id)) return std::nullopt;
  const std::vector<Kept> found = store_->With([&](Connection& connection) {
    return connection.Rows("SELECT name, body FROM quality_checks WHERE id = ? AND suite = ? AND body NOT NULL",
                           {id, suite_->name},
                           [](Connection::Row row) { return Kept{row.Text(), Json::parse(row.Text())}; });
  });
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<int64_t> QualityChecks::KeptIds() const {
  std::vector<int64_t> ids = store_->With([&](Connection& connection) {
    return connection.Rows("SELECT id FROM quality_checks WHERE suite = ? AND body NOT NULL ORDER BY id",
                           {suite_->name}, [](Connection::Row row) { return row.Integer(); });
  });
  std::erase_if(ids, [&](int64_t id) { return from_suite_.contains(id); });
  return ids;
}

QualityChecks::Kept QualityChecks::Editable(int64_t id) const {
  if (from_suite_.contains(id))
    throw HttpError(403, fmt::format("this check is read-only here; edit it in {}", suite_->name));
  std::optional<Kept> kept = KeptOne(id);
  if (!kept) throw HttpError::NotFound("check", id);
  return std::move(*kept);
}

std::optional<Check> QualityChecks::Find(int64_t id) const {
  if (const auto found = from_suite_.find(id); found != from_suite_.end()) return *found->second;
  const std::optional<Kept> kept = KeptOne(id);
  if (!kept) return std::nullopt;
  try {
    return CheckFromBody(kept->body, kept->name, *suite_, *datastores_);
  } catch (const HttpError& error) {
    return BrokenCheck(kept->name, kept->body, error);
  }
}

std::vector<int64_t> QualityChecks::ActiveIds() const {
  std::vector<int64_t> ids = suite_ids_;
  std::erase_if(ids, [&](int64_t id) { return !from_suite_.at(id)->is_enabled; });
  for (const int64_t id : KeptIds()) {
    if (const std::optional<Kept> kept = KeptOne(id); kept && kept->body.value("status", "") == "Active")
      ids.push_back(id);
  }
  return ids;
}

std::vector<int64_t> QualityChecks::IdsIn(int64_t datastore) const {
  const Datasource& source = datastores_->SourceOf(datastore);
  std::vector<int64_t> ids = KeptIds();
  ids.insert(ids.end(), suite_ids_.begin(), suite_ids_.end());
  std::erase_if(ids, [&](int64_t id) {
    const std::optional<Check> check = Find(id);
    return !check || check->tables[kLeft].source.get() != &source;
  });
  return ids;
}

std::vector<Check> QualityChecks::ActiveKeptChecks() const {
  std::vector<Check> checks;
  for (const int64_t id : KeptIds()) {
    if (std::optional<Check> check = Find(id); check && check->is_enabled) checks.push_back(std::move(*check));
  }
  return checks;
}

Json QualityChecks::Describe(int64_t id) const {
  const std::optional<Check> check = Find(id);
  const std::optional<Kept> kept = KeptOne(id);
  if (!check) return {};
  const Node& problem = check->definition["problem"];
  Json json = {{"id", id}, {"name", Text(check->name)}, {"read_only", from_suite_.contains(id)}};
  for (const std::string& member : kBodyMembers) json[member] = kept ? kept->body.value(member, Json()) : Json();
  if (!kept) {
    json["rule"] = RuleOf(check->type->name);
    json["description"] = Text(check->definition["description"].text);
    json["fields"] = Array(check->definition["fields"].texts(), Text);
    json["filter"] = Text(check->tables[kLeft].filter);
    json["status"] = check->is_enabled ? "Active" : "Disabled";
    json["tags"] = Array(check->definition["tags"].texts(), Text);
  }
  json.update({{"definition", problem ? Json() : Json::parse(check->definition.ToJson())},
               {"yaml", problem ? Json() : Text(AsSuiteEntry(*check))},
               {"problem", problem ? Text(problem.text) : Json()},
               {"revision", kept ? Json(RevisionOf(kept->name, kept->body)) : Json()},
               {"target", TableText(*check, kLeft)},
               {"reference", TableText(*check, kRight)}});
  return json;
}

Json QualityChecks::WithHistory(Json check) const {
  check.update(HistoryOfCheck(suite_->name, check["id"].get<int64_t>(), check["name"].get<std::string>(), *store_));
  return check;
}

Json QualityChecks::Get(int64_t id) const {
  Json check = Describe(id);
  if (check.is_null()) throw HttpError::NotFound("check", id);
  AdoptRuns(suite_->name, *store_);
  return WithHistory(std::move(check));
}

Json QualityChecks::List(const Request& request) const {
  const Paging paging(request);
  const std::optional<int64_t> datastore = request.Number("datastore");
  const Datasource* const source = datastore ? &datastores_->SourceOf(*datastore) : nullptr;
  const std::vector<std::string> statuses = request.Texts("status", CheckStatuses());
  const std::vector<std::string> tags = request.Texts("tag");
  const std::optional<std::string> archived = request.OneText("archived", {"include", "only"});
  std::vector<CheckTable> tables;
  for (const std::string& id : request.Texts("container")) {
    const std::optional<Container> container = datastores_->Find(static_cast<int64_t>(ParseCount(id).value_or(0)));
    if (!container) throw HttpError::Invalid({{"query/container", "container takes the id of a container"}});
    tables.push_back(container->table);
  }
  const auto is_wanted = [&](const Check& check, const Json& status) {
    const auto is_target = [&](const CheckTable& table) {
      return table.source == check.tables[kLeft].source && IsAmongTables(check.datasets[kLeft], table.dataset);
    };
    const std::vector<std::string> own_tags = check.definition["tags"].texts();
    const bool fits_archive =
        archived ? archived == "include" || IsArchived(status) : !statuses.empty() || !IsArchived(status);
    return fits_archive && (statuses.empty() || std::ranges::count(statuses, status.get<std::string>()) > 0) &&
           (source == nullptr || source == check.tables[kLeft].source.get()) &&
           (tables.empty() || std::ranges::any_of(tables, is_target)) &&
           (tags.empty() || std::ranges::find_first_of(tags, own_tags) != tags.end());
  };
  Json ids = Json::array();
  for (const int64_t id : suite_ids_) {
    if (is_wanted(*from_suite_.at(id), from_suite_.at(id)->is_enabled ? "Active" : "Disabled")) ids.push_back(id);
  }
  for (const int64_t id : KeptIds()) {
    const std::optional<Kept> kept = KeptOne(id);
    const std::optional<Check> check = Find(id);
    if (kept && check && is_wanted(*check, kept->body.value("status", ""))) ids.push_back(id);
  }
  AdoptRuns(suite_->name, *store_);
  Json page = paging.Slice(ids);
  Json items = Json::array();
  for (const Json& id : page["items"]) {
    // A check may have been deleted since its id was listed.
    if (Json item = Describe(id.get<int64_t>()); !item.is_null()) items.push_back(WithHistory(std::move(item)));
  }
  page["items"] = std::move(items);
  return page;
}

void QualityChecks::Name(Connection& connection, int64_t id, const std::string& name) const {
  const std::string chosen = name.empty() ? DefaultName(id) : name;
  if (!name.empty() && connection.Integer("SELECT id FROM quality_checks WHERE suite = ? AND name = ? AND id <> ?",
                                          {suite_->name, name, id}) != 0)
    throw HttpError::Invalid(
        {{"body/name", fmt::format("another check is or was named \"{}\"; choose another name", name)}});
  connection.Run("UPDATE OR REPLACE quality_checks SET name = ? WHERE id = ?", {chosen, id});
}

Json QualityChecks::Create(const Request& request) {
  CheckEdit edit(request);
  if (edit.body["status"].is_null()) edit.body["status"] = "Active";
  RefuseUnknownColumns(CheckFromBody(edit.body, "new", *suite_, *datastores_), *datastores_);
  int64_t id = 0;
  store_->With([&](Connection& connection) {
    connection.Transact([&] {
      id = connection.Integer("INSERT INTO quality_checks (suite, body) VALUES (?, ?) RETURNING id",
                              {suite_->name, edit.body.dump()});
      Name(connection, id, edit.name.value_or(""));
    });
  });
  return Get(id);
}

Json QualityChecks::Update(const Request& request) {
  const CheckEdit edit(request);
  // Validation takes time, and another request may change the check meanwhile. So the write succeeds only if the stored
  // check is still the one that was read, and otherwise the loop starts again.
  for (bool is_written = false; !is_written;) {
    const Kept before = Editable(request.id);
    if (!edit.if_revision.is_null() && edit.if_revision != RevisionOf(before.name, before.body))
      throw HttpError(409, "the check was changed after this edit began, so the edit was not saved");
    Json body = before.body;
    body.update(edit.body);
    if (body["status"].is_null()) body["status"] = "Active";
    // A check can be switched off or renamed while its datasource is down, or gone.
    const bool is_switched = body["status"].is_string() && edit.body.size() == edit.body.count("status") &&
                             std::ranges::count(CheckStatuses(), body["status"].get<std::string>()) > 0;
    if (!is_switched) {
      const Check check = CheckFromBody(body, before.name, *suite_, *datastores_);
      if (edit.body.size() > edit.body.count("status") + edit.body.count("description"))
        RefuseUnknownColumns(check, *datastores_);
    }
    store_->With([&](Connection& connection) {
      connection.Transact([&] {
        is_written =
            connection.Integer("UPDATE quality_checks SET body = ? WHERE id = ? AND body = ? AND name = ? RETURNING id",
                               {body.dump(), request.id, before.body.dump(), before.name}) != 0;
        if (!is_written || !edit.name) return;
        Name(connection, request.id, *edit.name);
        RenameInHistory(connection, suite_->name, request.id, before.name,
                        edit.name->empty() ? DefaultName(request.id) : *edit.name);
      });
    });
  }
  return Get(request.id);
}

Json QualityChecks::Delete(const std::vector<Request>& requests) {
  std::map<int64_t, std::string> names;
  for (const Request& request : requests) names[request.id] = Editable(request.id).name;
  const auto remove = [&](Connection& connection, const Request& request) {
    const bool archives = request.Switch("archive");
    const std::string status = request.OneText("status", {"Discarded", "Invalid"}).value_or("Discarded");
    if (archives) {
      connection.Run("UPDATE quality_checks SET body = json_set(body, '$.status', ?) WHERE id = ?",
                     {status, request.id});
    } else {
      connection.Run("DELETE FROM quality_checks WHERE id = ?", {request.id});
    }
    if (!request.Switch("delete_anomalies")) return;
    connection.Run(std::string(archives ? "UPDATE anomalies SET state = 'resolved'" : "DELETE FROM anomalies") +
                       " WHERE result_id IN (SELECT results.id FROM results JOIN runs ON runs.id = run_id WHERE "
                       "suite = ? AND check_name = ?)",
                   {suite_->name, names[request.id]});
  };
  store_->With([&](Connection& connection) {
    connection.Transact([&] {
      for (const Request& request : requests) remove(connection, request);
    });
  });
  return {};
}

}  // namespace tieout
