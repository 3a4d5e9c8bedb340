#include "plan/checked_spec.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "plan/shared_rules.h"

namespace tieout {
namespace {

Matching MatchingOf(const DiffSpec& spec) {
  if (!spec.key.empty() && spec.by_position)
    Fail("{} and {} are two ways to pair rows; give one of them", "key"_option, "by-position"_option);
  if (spec.distinct && (!spec.key.empty() || spec.by_position)) {
    Fail("{} compares whole rows as sets, so it does not go with {}; drop one of them", "distinct"_option,
         spec.by_position ? "by-position"_option : "key"_option);
  }
  if (spec.by_position) return Matching::kByPosition;
  if (!spec.key.empty()) return Matching::kByKey;
  return spec.distinct ? Matching::kSet : Matching::kMultiset;
}

std::vector<Status> FlaggedStatuses(const DiffSpec& spec, bool pairs_rows) {
  if (!spec.only) return {kStatuses.begin(), kStatuses.end()};
  if (spec.only->empty())
    Fail("{} names no status, so nothing could fail; list some of added, removed, changed", "only"_option);
  std::vector<Status> flagged;
  for (const std::string& word : *spec.only)
    flagged.push_back(kStatuses.at(Choose("only"_option, word, {"changed", "removed", "added"})));
  std::ranges::sort(flagged);
  flagged.erase(std::ranges::unique(flagged).begin(), flagged.end());
  if (!pairs_rows && flagged == std::vector{Status::kChanged}) {
    Fail("{} changed could never fail, since without a key no row counts as changed; give {} or {}", "only"_option,
         "key"_option, "by-position"_option);
  }
  return flagged;
}

Tolerance AllowanceOf(const std::string& text) {
  const std::optional<Tolerance> allowance = Tolerance::Parse(text);
  const bool is_share = allowance && allowance->kind == Tolerance::Kind::kRelative && allowance->amount <= Decimal(1);
  if (!allowance || (!is_share && !ParseCount(text)))
    Fail("{} {}: give a number of rows, such as 10, or a share up to 100%, such as 0.5%", "allow"_option, text);
  return *allowance;
}

void ParseRecheck(const DiffSpec& spec, CheckedSpec& checked) {
  constexpr uint64_t kMostRechecks = 1000;
  const size_t comma = spec.recheck.find(',');
  checked.recheck_seconds = ParseSeconds("recheck"_option, std::string(Trim(spec.recheck.substr(0, comma))));
  const std::optional<uint64_t> times =
      comma == std::string::npos ? 1 : ParseCount(Trim(spec.recheck.substr(comma + 1)));
  if (!times || *times == 0 || *times > kMostRechecks) {
    Fail("{} {}: give a delay, and perhaps a number of times from 1 to {}, as in 5s,3", "recheck"_option, spec.recheck,
         kMostRechecks);
  }
  if (!spec.key.empty()) {
    checked.rechecks = *times;
  } else if (!spec.IsShared(RuleName("recheck"_option, spec.recheck))) {
    Fail("{} reads differing rows again by their key; give {}", "recheck"_option, "key"_option);
  }
}

}  // namespace

Both<TimeZone> ZonesOf(const Both<Table>& sides) {
  Both<TimeZone> zones;
  for (const Side side : kSides) {
    if (!sides[side].read.timezone.empty()) zones[side] = TimeZone::Named(sides[side].read.timezone);
  }
  return zones;
}

CheckedSpec CheckedSpec::Of(const DiffSpec& spec) {
  CheckedSpec checked;
  checked.matching = MatchingOf(spec);
  const bool pairs_rows = checked.matching == Matching::kByKey || checked.matching == Matching::kByPosition;
  checked.flagged_statuses = FlaggedStatuses(spec, pairs_rows);
  checked.allowance = AllowanceOf(spec.allow.value_or("0"));
  if (spec.duplicates) {
    checked.duplicates =
        static_cast<DuplicatePolicy>(Choose("duplicates"_option, *spec.duplicates, {"match", "ignore", "error"}));
    if (spec.key.empty() && checked.duplicates != DuplicatePolicy::kMatch) {
      Fail("{} {} is about repeated keys; give {}, or use {} to pass over repeated rows", "duplicates"_option,
           *spec.duplicates, "key"_option, "distinct"_option);
    }
  }
  for (const ColumnSetting& tolerance : spec.tolerances) {
    if (!Tolerance::Parse(tolerance.text)) {
      Fail("{} {}: give a number (0.01), a share (10%) or a time (25ms, 2s, 5m, 3h, 1d), not below 0",
           "tolerance"_option, tolerance.text);
    }
    if (!pairs_rows)
      Fail("{} needs to know which rows belong together; give {} or {}", "tolerance"_option, "key"_option,
           "by-position"_option);
  }
  if (!spec.recheck.empty()) ParseRecheck(spec, checked);
  checked.zones = ZonesOf(spec.sides);
  return checked;
}

uint64_t CheckedSpec::AllowedRows(uint64_t larger_side) const {
  const Decimal rows = allowance.amount * Decimal(allowance.kind == Tolerance::Kind::kRelative ? larger_side : 1);
  return static_cast<uint64_t>(rows.Rounded(0, Rounding::kFloor).Scaled(0).value_or(0));
}

}  // namespace tieout
