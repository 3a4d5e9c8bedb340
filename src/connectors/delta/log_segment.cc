#include "connectors/delta/log_segment.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/actions.h"
#include "connectors/snapshots/json_members.h"
#include "connectors/snapshots/time_travel.h"
#include "connectors/storage/file_search.h"

namespace tieout {
namespace {

struct Log {
  std::map<uint64_t, std::string> commits;
  /// Holds only the checkpoints that have all their parts.
  std::map<uint64_t, std::vector<std::string>> checkpoints;
};

/// Lists a log's commits and checkpoints. A file's name is its version followed by `.json`, `.checkpoint.parquet`,
/// `.checkpoint.PART.PARTS.parquet`, or `.checkpoint.UUID.` and either extension. Checksum files and compacted commits
/// add nothing to those, and are ignored.
Log ListLog(const std::string& folder, Storage& storage) {
  std::vector<Entry> entries = storage.List(PathIn(folder, kDeltaLogFolder));
  std::ranges::sort(entries, {}, &Entry::path);
  Log log;
  std::map<std::pair<uint64_t, uint64_t>, std::vector<std::string>> parts;
  for (const Entry& entry : entries) {
    const std::vector<std::string> words = Split(entry.name(), '.');
    const std::optional<uint64_t> version = words[0].size() == 20 ? ParseCount(words[0]) : std::nullopt;
    if (!version || (words.back() != "json" && words.back() != "parquet")) continue;
    if (words.size() == 2 && words[1] == "json") log.commits[*version] = entry.path;
    // A writer that failed leaves an empty checkpoint.
    if (words[1] != "checkpoint" || entry.size == 0) continue;
    if (words.size() <= 4) log.checkpoints.try_emplace(*version, std::vector{entry.path});
    if (const std::optional<uint64_t> count = words.size() == 5 ? ParseCount(words[3]) : std::nullopt) {
      std::vector<std::string>& found = parts[{*version, *count}];
      found.push_back(entry.path);
      if (found.size() == *count) log.checkpoints.try_emplace(*version, found);
    }
  }
  return log;
}

/// Describes the versions that can be read, as in "versions 0 to 3, 10 to 12".
std::string DescribeReadable(const Log& log) {
  std::set<uint64_t> readable;
  for (const auto& [version, paths] : log.checkpoints) readable.insert(version);
  for (const auto& [version, path] : log.commits) {
    if (version == 0 || readable.contains(version - 1)) readable.insert(version);
  }
  std::vector<std::string> runs;
  uint64_t first = 0;
  for (const uint64_t version : readable) {
    if (!readable.contains(version - 1)) first = version;
    if (!readable.contains(version + 1))
      runs.push_back(first == version ? std::to_string(first) : fmt::format("{} to {}", first, version));
  }
  return runs.empty() ? "no version" : fmt::format("version{} {}", readable.size() > 1 ? "s" : "", SomeOf(runs));
}

/// Returns the time that a commit records. The time of its file would not survive a copy of the table.
int64_t TimeOfCommit(const std::string& path, Storage& storage, Context& context) {
  std::optional<int64_t> time;
  ForEachAction(storage.Open(path), context, [&](const std::string& kind, const nlohmann::json& action) {
    for (const char* name : {"timestamp", "inCommitTimestamp"}) {
      if (kind == "commitInfo" && MemberOf(action, name).is_number_integer()) time = action.at(name).get<int64_t>();
    }
  });
  if (!time) Fail("{} does not say when it was committed; name a version by its number", path);
  return *time;
}

}  // namespace

uint64_t FindVersionAt(const std::string& folder, int64_t time, Storage& storage, Context& context) {
  const Log log = ListLog(folder, storage);
  if (log.commits.empty()) Fail("{}: its {} holds no commit; name a version by its number", folder, kDeltaLogFolder);
  const std::vector<std::pair<uint64_t, std::string>> commits(log.commits.begin(), log.commits.end());
  const auto later = std::ranges::partition_point(
      commits, [&](const auto& commit) { return TimeOfCommit(commit.second, storage, context) <= time; });
  if (later != commits.begin()) return std::prev(later)->first;
  Fail("{}: its log has no version as old as {}; the first is {}, of {}", folder, PrintTravelTime(time), later->first,
       PrintTravelTime(TimeOfCommit(later->second, storage, context)));
}

LogSegment FindLogSegment(const std::string& folder, std::optional<uint64_t> version, Storage& storage) {
  const Log log = ListLog(folder, storage);
  if (log.commits.empty() && log.checkpoints.empty())
    Fail("{}: its {} holds no commit; check what wrote the table", folder, kDeltaLogFolder);
  const auto last_of = [](const auto& files) { return files.empty() ? 0 : files.rbegin()->first; };
  const uint64_t latest = std::max(last_of(log.commits), last_of(log.checkpoints));
  LogSegment segment{.version = version.value_or(latest), .paths = {}};
  const auto after = log.checkpoints.upper_bound(segment.version);
  const bool has_checkpoint = after != log.checkpoints.begin();
  if (segment.version > latest || (!has_checkpoint && !log.commits.contains(0) && after != log.checkpoints.end())) {
    Fail("{}: version {} {}; the table has {}", folder, segment.version,
         segment.version > latest ? "does not exist" : "was cleaned out of the log", DescribeReadable(log));
  }
  if (has_checkpoint) segment.paths = std::prev(after)->second;
  for (uint64_t next = has_checkpoint ? std::prev(after)->first + 1 : 0; next <= segment.version; ++next) {
    const auto commit = log.commits.find(next);
    if (commit == log.commits.end()) {
      Fail("{}: the log has a gap, for version {} needs commit {}; restore {:020}.json. Without it the table has {}",
           folder, segment.version, next, next, DescribeReadable(log));
    }
    segment.paths.push_back(commit->second);
  }
  return segment;
}

}  // namespace tieout
