#include "server/operations.h"

#include "base/error.h"
#include "base/url.h"
#include "checks/runner.h"
#include "checks/webhook.h"
#include "history/changes.h"
#include "report/html_report.h"
#include "report/suite_reports.h"
#include "server/accepted_rows.h"
#include "server/check_history.h"

namespace tieout {
namespace {

constexpr int64_t kLongestQueue = 100;

/// Refuses the kinds of operation that the API's clients know and tieout lacks.
void RequireWholeScan(const Json& body) {
  if (const Json type = body.value("type", Json()); !type.is_null() && type != "scan")
    throw HttpError::Invalid({{"body/type", "the only type is scan, which runs checks"}});
  if (const Json incremental = body.value("incremental", Json()); !incremental.is_null() && incremental != false)
    throw HttpError::Invalid({{"body/incremental", "a run always reads whole tables; narrow a check with its filter"}});
}

}  // namespace

Operations::Operations(const Suite& suite, HistoryStore& store, const QualityChecks& checks,
                       const Datastores& datastores, const Context& context)
    : suite_(&suite), store_(&store), checks_(&checks), datastores_(&datastores), context_(&context) {}

Operations::~Operations() {
  worker_.request_stop();
  const std::scoped_lock lock(mutex_);
  if (running_ != nullptr) running_->Interrupt();
}

Routes Operations::routes() {
  return {{"POST",
           "/operations/run",
           "Queue a run of some checks, or of all active ones",
           std::bind_front(&Operations::Accept, this),
           "RunBody",
           "Operation",
           {},
           202},
          {"GET", "/operations", "The runs, newest first", std::bind_front(&Operations::List, this), "", "Operation[]"},
          {"GET", "/operations/{id}", "A run, with its progress or its results",
           [this](const Request& request) { return Get(request.id); }, "", "Operation"},
          {"PUT", "/operations/abort/{id}", "Cancel a run that is queued or running",
           std::bind_front(&Operations::Abort, this), "", "Operation"}};
}

void Operations::Start() {
  store_->With([&](Connection& connection) {
    connection.Run(
        "UPDATE operations SET status = 'failed', message = 'the server stopped while this ran; run it again', "
        "ended_at = ? "
        "WHERE suite = ? AND status = 'running'",
        {TimeAgo(0), suite_->name});
  });
  worker_ = std::jthread(std::bind_front(&Operations::Work, this));
}

std::vector<int64_t> Operations::ChosenChecks(const Json& body) const {
  const auto given = [&](const char* member) { return body.value(member, Json()); };
  const std::vector<int64_t> active = checks_->ActiveIds();
  std::vector<int64_t> ids = given("check_ids").is_null() ? active : IdsOf(given("check_ids"), "body/check_ids");
  if (given("only_active") == true) std::erase_if(ids, [&](int64_t id) { return std::ranges::count(active, id) == 0; });
  for (const int64_t id : ids) {
    if (!checks_->Has(id)) throw HttpError::Invalid({{"body/check_ids", fmt::format("there is no check {}", id)}});
  }
  const Json tables = given("container_names");
  if (!tables.is_null() && (!tables.is_array() || !std::ranges::all_of(tables, &Json::is_string)))
    throw HttpError::Invalid({{"body/container_names", "container_names takes a list of names"}});
  const Datasource* const source = given("datastore_id").is_null()
                                       ? nullptr
                                       : &datastores_->SourceOf(IdOf(given("datastore_id"), "body/datastore_id"));
  std::erase_if(ids, [&](int64_t id) {
    const std::optional<Check> check = checks_->Find(id);
    const auto is_target = [&](const Json& table) {
      return IsAmongTables(check->datasets[kLeft], table.get<std::string>());
    };
    return !check || (source != nullptr && check->tables[kLeft].source.get() != source) ||
           (!tables.empty() && std::ranges::none_of(tables, is_target));
  });
  if (ids.empty()) throw HttpError::Invalid({{"body", "no such check is active; create or enable one"}});
  return ids;
}

Json Operations::Accept(const Request& request) {
  const Json body =
      request.Object({"check_ids", "only_active", "type", "datastore_id", "container_names", "incremental"});
  RequireWholeScan(body);
  const std::vector<int64_t> ids = ChosenChecks(body);
  const int64_t id = store_->With([&](Connection& connection) {
    if (connection.Integer("SELECT count(*) FROM operations WHERE suite = ? AND status = 'queued'", {suite_->name}) >=
        kLongestQueue)
      throw HttpError(429, fmt::format("{} runs are waiting already; try again later, or abort some", kLongestQueue));
    return connection.Integer(
        "INSERT INTO operations (suite, check_ids, created_at, is_scan) VALUES (?, ?, ?, ?) RETURNING id",
        {suite_->name, Json(ids).dump(), TimeAgo(0), int64_t{body.value("type", Json()) == "scan"}});
  });
  {
    const std::scoped_lock lock(mutex_);
    may_have_work_ = true;
  }
  queued_.notify_one();
  return Get(id);
}

Json Operations::Abort(const Request& request) {
  Get(request.id);
  {
    const std::scoped_lock lock(mutex_);
    const int64_t aborted = store_->With([&](Connection& connection) {
      return connection.Integer(
          "UPDATE operations SET status = 'aborted', ended_at = ?1, seconds = unixepoch(?1) - unixepoch(started_at) "
          "WHERE id = ?2 AND status IN ('queued', 'running') RETURNING id",
          {TimeAgo(0), request.id});
    });
    if (aborted == 0) throw HttpError(409, "this run has ended already");
    if (running_id_ == request.id) running_->Interrupt();
  }
  return Get(request.id);
}

Json Operations::Select(const std::string& condition, const std::vector<Connection::Parameter>& parameters) {
  Json list = Json::array();
  store_->With([&](Connection& connection) {
    connection.Run(
        "SELECT id, status, message, check_ids, created_at, started_at, ended_at, outcome, run_id, seconds, "
        "iif(is_scan, 'scan', NULL) FROM operations WHERE suite = ? " +
            condition,
        parameters, [&](Connection::Row row) {
          list.push_back({{"id", row.Integer()},
                          {"status", row.Text()},
                          {"message", Text(row.Text())},
                          {"check_ids", Json::parse(row.Text())},
                          {"created_at", row.Text()},
                          {"started_at", TextOrNull(row.TextOrNull())},
                          {"ended_at", TextOrNull(row.TextOrNull())},
                          {"outcome", TextOrNull(row.TextOrNull())},
                          {"run_id", NumberOrText(row.TextOrNull())},
                          {"seconds", NumberOrText(row.TextOrNull())},
                          {"type", TextOrNull(row.TextOrNull())}});
        });
  });
  const std::scoped_lock lock(mutex_);
  for (Json& operation : list) {
    operation.update(
        {{"result", operation["status"]},
         {"end_time", operation["ended_at"]},
         {"progress", operation["id"] == running_id_ && operation["status"] == "running" ? progress_ : Json()}});
  }
  return list;
}

Json Operations::List(const Request& request) {
  const Paging paging(request);
  AdoptRuns(suite_->name, *store_);
  const int64_t total = store_->With([&](Connection& connection) {
    return connection.Integer("SELECT count(*) FROM operations WHERE suite = ?", {suite_->name});
  });
  return paging.Page(
      Select(
          "ORDER BY created_at DESC, run_id IS NULL AND ended_at IS NULL DESC, run_id DESC, id DESC LIMIT ? OFFSET ?",
          {suite_->name, paging.size, paging.offset()}),
      total);
}

Json Operations::Get(int64_t id) {
  const Json found = Select("AND operations.id = ?", {suite_->name, id});
  if (found.empty()) throw HttpError::NotFound("operation", id);
  Json operation = found[0];
  // A client that asks for a scan polls it, and takes its status for an object of counters.
  if (operation["type"] == "scan" && operation["ended_at"].is_null()) operation["status"] = Json::object();
  operation["results"] = Array(
      store_->ResultsOf(operation["run_id"].is_null() ? 0 : operation["run_id"].get<int64_t>()),
      [](const StoredResult& result) {
        return Json{
            {"name", Text(result.name)},       {"check", Text(result.check)},
            {"status", result.status},         {"actual_text", TextOrNull(result.value)},
            {"message", Text(result.message)}, {"anomaly_id", result.anomaly == 0 ? Json() : Json(result.anomaly)}};
      });
  return operation;
}

void Operations::End(int64_t id, const std::string& status, const std::string& message) {
  store_->With([&](Connection& connection) {
    connection.Run(
        "UPDATE operations SET status = ?, message = ?, ended_at = ?3, seconds = unixepoch(?3) - unixepoch(started_at) "
        "WHERE id = ?4 AND status = 'running'",
        {status, message, TimeAgo(0), id});
  });
}

void Operations::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [&] { return may_have_work_; }) && !stop.stop_requested()) {
    Context context(context_->resources());
    running_ = &context;
    try {
      Json check_ids;
      store_->With([&](Connection& connection) {
        connection.Run(
            "UPDATE operations SET status = 'running', started_at = ? WHERE id = "
            "(SELECT min(id) FROM operations WHERE suite = ? AND status = 'queued') RETURNING id, check_ids",
            {TimeAgo(0), suite_->name}, [&](Connection::Row row) {
              running_id_ = row.Integer();
              check_ids = Json::parse(row.Text());
            });
      });
      may_have_work_ = running_id_ != 0;
      const int64_t id = running_id_;
      lock.unlock();
      if (id != 0) Run(id, check_ids, context);
    } catch (const Error&) {
      // The history cannot be written just now, so this error cannot be recorded either. Requests will show the reason.
      if (lock.owns_lock()) lock.unlock();
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    lock.lock();
    running_id_ = 0;
    running_ = nullptr;
    progress_ = Json();
  }
}

void Operations::Run(int64_t id, const Json& check_ids, Context& context) {
  try {
    std::vector<Check> checks;
    for (const Json& check_id : check_ids) {
      if (std::optional<Check> check = checks_->Find(check_id.get<int64_t>())) checks.push_back(std::move(*check));
    }
    if (checks.empty()) Fail("its checks were deleted while it waited");
    std::vector<const Check*> pointers(checks.size());
    std::ranges::transform(checks, pointers.begin(), [](const Check& check) { return &check; });
    const auto watch = [&](const std::string& check, const Progress::Stage& stage) {
      const std::scoped_lock lock(mutex_);
      progress_ = {{"check", Text(check)},
                   {"stage", stage.name},
                   {"rows", stage.rows},
                   {"steps_done", stage.steps_done},
                   {"steps", stage.steps}};
    };
    SuiteResult result = RunChecks(pointers,
                                   {.suite = suite_->name,
                                    .store = store_,
                                    .samples = kViewerSamples,
                                    .watch = watch,
                                    .adjust_diff = WithAcceptedRows(suite_->name, *store_)},
                                   context);
    MarkChanges(*store_, result);
    store_->Save(result, [&](Connection& connection, int64_t run) {
      const int64_t ended = connection.Integer(
          "UPDATE operations SET status = 'success', message = ?, ended_at = ?, run_id = ?, outcome = ?, seconds = ? "
          "WHERE id = ? AND status = 'running' RETURNING id",
          {Tally(result), TimeAgo(0), run, std::string(NameOf(result.outcome())), result.seconds, id});
      if (ended == 0) throw Interrupted();
    });
    if (result.outcome() != Outcome::kPass && !suite_->webhook.empty()) Notify(id, result);
  } catch (const Interrupted&) {
    End(id, "failed", "the server stopped while this ran; run it again");
  } catch (const std::exception& error) {
    End(id, "failed", MaskUrlsIn(Explain(error)));
  }
}

void Operations::Notify(int64_t id, const SuiteResult& result) {
  try {
    PostToWebhook(suite_->webhook, SlackMessage(result));
  } catch (const Error& error) {
    store_->With([&](Connection& connection) {
      connection.Run("UPDATE operations SET message = message || '; ' || ? WHERE id = ?",
                     {std::string(error.what()), id});
    });
  }
}

}  // namespace tieout
