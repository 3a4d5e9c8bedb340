#include "server/operations.h"

#include "base/error.h"
#include "base/url.h"
#include "checks/runner.h"
#include "checks/webhook.h"
#include "history/changes.h"
#include "report/html_report.h"
#include "report/suite_reports.h"
#include "server/accepted_rows.h"

namespace tieout {
namespace {

constexpr int64_t kLongestQueue = 100;

}  // namespace

Operations::Operations(const Suite& suite, HistoryStore& store, const QualityChecks& checks, const Context& context)
    : suite_(&suite), store_(&store), checks_(&checks), context_(&context) {}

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

Json Operations::Accept(const Request& request) {
  const Json body = request.Object({"check_ids"});
  const std::vector<int64_t> ids =
      body.value("check_ids", Json()).is_null() ? checks_->ActiveIds() : IdsOf(body["check_ids"], "body/check_ids");
  if (ids.empty()) throw HttpError::Invalid({{"body", "no check is active; create or enable one"}});
  for (const int64_t id : ids) {
    if (!checks_->Has(id)) throw HttpError::Invalid({{"body/check_ids", fmt::format("there is no check {}", id)}});
  }
  const int64_t id = store_->With([&](Connection& connection) {
    if (connection.Integer("SELECT count(*) FROM operations WHERE suite = ? AND status = 'queued'", {suite_->name}) >=
        kLongestQueue)
      throw HttpError(429, fmt::format("{} runs are waiting already; try again later, or abort some", kLongestQueue));
    return connection.Integer("INSERT INTO operations (suite, check_ids, created_at) VALUES (?, ?, ?) RETURNING id",
                              {suite_->name, Json(ids).dump(), TimeAgo(0)});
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
          "UPDATE operations SET status = 'aborted', ended_at = ? WHERE id = ? AND status IN ('queued', 'running') "
          "RETURNING id",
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
        "SELECT operations.id, status, message, check_ids, created_at, operations.started_at, ended_at, "
        "CASE WHEN errors > 0 THEN 'error' WHEN failed > 0 THEN 'fail' WHEN passed > 0 THEN 'pass' END, run_id "
        "FROM operations LEFT JOIN runs ON runs.id = run_id WHERE operations.suite = ? " +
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
                          {"run_id", NumberOrText(row.TextOrNull())}});
        });
  });
  const std::scoped_lock lock(mutex_);
  for (Json& operation : list)
    operation["progress"] = operation["id"] == running_id_ && operation["status"] == "running" ? progress_ : Json();
  return list;
}

Json Operations::List(const Request& request) {
  const Paging paging(request);
  const int64_t total = store_->With([&](Connection& connection) {
    return connection.Integer("SELECT count(*) FROM operations WHERE suite = ?", {suite_->name});
  });
  return paging.Page(
      Select("ORDER BY operations.id DESC LIMIT ? OFFSET ?", {suite_->name, paging.size, paging.offset()}), total);
}

Json Operations::Get(int64_t id) {
  const Json found = Select("AND operations.id = ?", {suite_->name, id});
  if (found.empty()) throw HttpError::NotFound("operation", id);
  Json operation = found[0];
  operation["results"] =
      Array(store_->ResultsOf(operation["run_id"].is_null() ? 0 : operation["run_id"].get<int64_t>()),
            [](const StoredResult& result) {
              return Json{{"name", Text(result.name)},
                          {"status", result.status},
                          {"actual_text", TextOrNull(result.value)},
                          {"message", Text(result.message)},
                          {"anomaly_id", result.anomaly == 0 ? Json() : Json(result.anomaly)}};
            });
  return operation;
}

void Operations::End(int64_t id, const std::string& status, const std::string& message) {
  store_->With([&](Connection& connection) {
    connection.Run("UPDATE operations SET status = ?, message = ?, ended_at = ? WHERE id = ? AND status = 'running'",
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
          "UPDATE operations SET status = 'success', message = ?, ended_at = ?, run_id = ? WHERE id = ? AND status = "
          "'running' RETURNING id",
          {Tally(result), TimeAgo(0), run, id});
      if (ended == 0) throw Interrupted();
    });
    if (result.outcome() != Outcome::kPass && !suite_->webhook.empty()) Notify(id, result);
  } catch (const Interrupted&) {
    End(id, "failed", "the server stopped while this ran; run it again");
  } catch (const HttpError& error) {
    End(id, "failed", "a check no longer fits the suite: " + Json::parse(error.what())["detail"][0].value("msg", ""));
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
