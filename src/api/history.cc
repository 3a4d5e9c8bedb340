#include <set>

#include "base/error.h"
#include "base/text.h"
#include "history/history_reports.h"
#include "tieout/suite.h"
#include "values/relaxations.h"

namespace tieout {
namespace {

std::vector<StoredResult> Trend(const HistoryRequest& request, HistoryStore& store) {
  std::vector<StoredResult> results = store.Trend(request.suite, request.subject, request.last);
  if (results.empty())
    Fail("{} has no result named \"{}\"; {}", request.store, request.subject,
         Suggest(request.subject, store.ResultNames()));
  std::set<std::string> suites;
  for (const StoredResult& result : results) suites.insert(result.suite);
  if (suites.size() > 1)
    Fail("{} each have a result \"{}\"; choose one with {}", SomeOf({suites.begin(), suites.end()}), request.subject,
         "suite"_option);
  return results;
}

std::vector<StoredResult> ResultsOfRun(const HistoryRequest& request, HistoryStore& store) {
  const std::vector<StoredRun> last = store.Runs(request.suite, 1);
  const int64_t run = request.subject.empty()
                          ? (last.empty() ? 0 : last[0].id)
                          : static_cast<int64_t>(ParseNumber("tieout history show", request.subject, 1, INT64_MAX));
  std::vector<StoredResult> results = store.ResultsOf(run);
  if (results.empty())
    Fail("{} has no run {}; tieout history lists the runs", request.store,
         request.subject.empty() ? "yet" : request.subject);
  return results;
}

std::string Prune(const HistoryRequest& request, HistoryStore& store) {
  const std::string before =
      request.older_than.empty()
          ? ""
          : TimeAgo(static_cast<int64_t>(std::min(ParseSeconds("older-than"_option, request.older_than), 1e10)));
  const auto runs = static_cast<uint64_t>(store.Prune(request.suite, before, request.keep.value_or(0)));
  return request.as_json ? fmt::format("{{\"format\": 1, \"deleted\": {}}}\n", runs)
                         : fmt::format("Deleted {}\n", Counted(runs, "run"));
}

}  // namespace

std::string History(const HistoryRequest& request, TerminalStyle style) {
  Choose("tieout history", request.action, {"list", "show", "trend", "prune"});
  if (!request.subject.empty() && Among(request.action, {"list", "prune"}))
    Fail("tieout history {} takes no \"{}\"; to name a suite, use {}", request.action, request.subject, "suite"_option);
  if ((request.action == "prune") != (request.keep || !request.older_than.empty()))
    Fail("pruning is: tieout history prune, with {} N or {} 90d", "keep"_option, "older-than"_option);
  HistoryStore store(request.store, HistoryStore::IfMissing::kFail);
  if (!request.suite.empty() && store.Runs(request.suite, 1).empty())
    Fail("{} has no run of a suite \"{}\"; tieout history lists the runs", request.store, request.suite);
  if (request.action == "prune") return Prune(request, store);
  if (request.action == "list") {
    const std::vector<StoredRun> runs = store.Runs(request.suite, request.last);
    return request.as_json ? JsonReport(runs) : TerminalReport(runs, style);
  }
  if (request.action == "trend") {
    const std::vector<StoredResult> results = Trend(request, store);
    return request.as_json ? JsonReport(results, nullptr) : TrendReport(results, style);
  }
  const std::vector<StoredResult> results = ResultsOfRun(request, store);
  return request.as_json ? JsonReport(results, &store) : TerminalReport(results, style);
}

}  // namespace tieout
