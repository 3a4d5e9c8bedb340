#include "result/describer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "result/long_values.h"
#include "values/cell.h"
#include "values/conform.h"
#include "values/floats.h"

namespace tieout {
namespace {

/// Returns the most that can be taken off the count of every group while at least `least_groups` times as much is taken
/// off in all. That is the step by which Misra and Gries' method bounds its error.
uint32_t LargestCut(std::span<const CellGroup> groups, uint64_t least_groups) {
  std::vector<uint32_t> larger(groups.size());
  std::ranges::transform(groups, larger.begin(), &CellGroup::rows);
  uint64_t removed = 0;
  for (uint32_t cut = 0;; ++cut) {
    removed += larger.size();
    if (removed < least_groups * (cut + 1)) return cut;
    std::erase(larger, cut + 1);
  }
}

/// Converts `at` to a value, rounded to enough decimal places to tell it from points that are `step` away.
Value PointAt(Value::Kind kind, double at, double step, Rounding rounding) {
  const int places = step > 0 ? 2 - static_cast<int>(std::floor(std::log10(step))) : 17;
  return {kind, Float{.value = at}.Shortest().Rounded(kind == Value::Kind::kNumber ? places : std::clamp(places, 0, 9),
                                                      rounding)};
}

}  // namespace

Describer::Entry& Describer::EntryFor(const Value& value, uint64_t hash) {
  if (entries_.size() >= room_) Reindex();
  const uint64_t number =
      index_.Insert(hash, entries_.size() + 1, [&](uint64_t entry) { return entries_[entry - 1].value == value; });
  if (number > entries_.size()) {
    entries_.push_back({.value = value.Owned(), .hash = hash, .count = 0, .pending = 0});
    value_bytes_ += HeldBytes(value);
  }
  return entries_[number - 1];
}

void Describer::Add(const Value& value, uint64_t count) {
  count_ += count;
  if (value.is_null()) {
    nulls_ += count;
    return;
  }
  const uint64_t hash = HashOf(value);
  if (IsLong(value)) {
    // The totals need the whole value, which the entry does not keep.
    totals_.Add(value, hash, count);
    EntryFor(Abridge(value), hash).count += count;
  } else {
    Entry& entry = EntryFor(value, hash);
    entry.count += count;
    entry.pending += count;
  }
  DropRareEntries();
}

void Describer::AddColumn(const CellReader& reader, const Column& column) {
  const Conformed conformed = ConformTo(reader.value_type(), reader, column);
  for (const uint32_t row : conformed.misfits) Add(reader.Read(column, row));
  std::vector<CellGroup> groups = GroupByCells({&conformed.column, 1});
  if (const auto nulls =
          std::ranges::find_if(groups, [&](CellGroup group) { return conformed.column.IsNull(group.row); });
      nulls != groups.end()) {
    Add(Value(), nulls->rows - conformed.misfits.size());
    groups.erase(nulls);
  }
  if (groups.size() <= kMostEntries) {
    for (const CellGroup& group : groups) Add(reader.Read(column, group.row), group.rows);
    return;
  }
  // Most of so many values would be dropped at once, so they go straight to the totals.
  is_exact_ = false;
  totals_.AddGroups(reader, column, conformed.column, groups);
  const uint32_t cut = LargestCut(groups, kMostEntries / 2 + 1);
  for (const CellGroup& group : groups) {
    count_ += group.rows;
    if (group.rows <= cut) continue;
    const Value value = reader.Read(column, group.row);
    EntryFor(Abridge(value), HashOf(value)).count += group.rows - cut;
    DropRareEntries();
  }
}

void Describer::Merge(Describer other) {
  count_ += other.count_;
  nulls_ += other.nulls_;
  is_exact_ = is_exact_ && other.is_exact_;
  other.FlushPending();
  totals_.Merge(other.totals_);
  for (const Entry& entry : other.entries_) EntryFor(entry.value, entry.hash).count += entry.count;
  DropRareEntries();
}

void Describer::Transfer(Archive& archive) {
  archive(count_, nulls_, is_exact_, entries_, totals_);
  if (!entries_.empty()) Reindex();
}

void Describer::FlushPending() {
  for (Entry& entry : entries_) {
    if (entry.pending > 0) totals_.Add(entry.value, entry.hash, entry.pending);
    entry.pending = 0;
  }
}

void Describer::DropRareEntries() {
  if (entries_.size() <= kMostEntries) return;
  is_exact_ = false;
  FlushPending();
  // Each pass subtracts `cut` from more than half of kMostEntries counts. The total count limits how often that can
  // happen, which bounds the error.
  std::vector<uint64_t> counts(entries_.size());
  std::ranges::transform(entries_, counts.begin(), &Entry::count);
  std::ranges::nth_element(counts, counts.begin() + kMostEntries / 2, std::greater());
  const uint64_t cut = counts[kMostEntries / 2];
  std::erase_if(entries_, [cut](const Entry& entry) { return entry.count <= cut; });
  for (Entry& entry : entries_) entry.count -= cut;
  Reindex();
}

void Describer::Reindex() {
  // The room grows with the entries, since a wide table has thousands of describers. Only a merge needs more than one
  // entry beyond the most.
  room_ = std::max(room_, entries_.size() > kMostEntries ? 2 * kMostEntries + 1
                                                         : std::min(2 * entries_.size() + 4, kMostEntries + 1));
  entries_.reserve(room_);
  index_.Reset(room_);
  value_bytes_ = 0;
  for (size_t i = 0; i < entries_.size(); ++i) {
    index_.Insert(entries_[i].hash, i + 1, [](uint64_t /*entry*/) { return false; });
    value_bytes_ += HeldBytes(entries_[i].value);
  }
}

size_t Describer::bytes() const {
  return sizeof(Describer) + room_ * (sizeof(Entry) + 2 * sizeof(uint64_t)) + value_bytes_ + totals_.distinct.bytes() +
         totals_.ranges.bytes();
}

std::vector<Describer::Counted> Describer::Top() const {
  constexpr size_t kListed = 10;
  std::vector<Counted> top;
  for (const Entry& entry : entries_) {
    if (entry.count > TopError()) top.push_back({.value = entry.value, .count = entry.count});
  }
  std::ranges::sort(top, [](const Counted& a, const Counted& b) {
    return a.count != b.count ? a.count > b.count : a.value < b.value;
  });
  top.resize(std::min(top.size(), kListed));
  return top;
}

void Describer::DescribeSpread(const Totals& totals, const Type& type, Description& description) const {
  struct Step {
    Both<Value> bounds;
    Value middle;
    uint64_t count;
  };
  const Value::Kind kind = totals.least_measured.kind();
  std::vector<Step> steps;
  if (is_exact_) {
    for (const Entry& entry : entries_) {
      if (IsMeasurable(entry.value))
        steps.push_back({.bounds = {entry.value, entry.value}, .middle = entry.value, .count = entry.count});
    }
    std::ranges::sort(steps, [](const Step& a, const Step& b) { return a.middle < b.middle; });
  }
  for (const RangeSketch::Range& range : is_exact_ ? std::vector<RangeSketch::Range>() : totals.ranges.Ranges()) {
    // Widen each end by two doubles, because both the values that were added and the ends themselves are rounded.
    const auto outward = [](double end, double toward) { return std::nextafter(std::nextafter(end, toward), toward); };
    const auto point = [&](double at, Rounding rounding) {
      return std::clamp(PointAt(kind, at, range.high - range.low, rounding), totals.least_measured,
                        totals.greatest_measured);
    };
    constexpr double kLargest = std::numeric_limits<double>::max();
    steps.push_back(
        {.bounds = {range.low <= -1e307 ? totals.least_measured
                                        : point(outward(range.low, -kLargest), Rounding::kFloor),
                    range.high >= 1e307 ? totals.greatest_measured
                                        : point(outward(range.high, kLargest), Rounding::kCeiling)},
         .middle = point(std::clamp(range.low / 2 + range.high / 2, -kLargest, kLargest), Rounding::kHalfEven),
         .count = range.count});
  }

  auto step = steps.begin();
  uint64_t below = 0;
  for (const int percent : {1, 5, 25, 50, 75, 95, 99}) {
    // The quantile is the least value that has at least `percent` of all values at or below it.
    while ((below + step->count) * 100 < totals.measured * static_cast<uint64_t>(percent)) below += (step++)->count;
    description.quantiles.push_back(
        {percent, PrintAs(type, step->middle), PrintAs(type, step->bounds[0]), PrintAs(type, step->bounds[1])});
  }

  const double low = Approximate(totals.least_measured);
  const double span = Approximate(totals.greatest_measured) - low;
  const size_t bins = span > 0 ? 16 : 1;
  const double width = span / static_cast<double>(bins);
  const auto edge = [&](size_t bin) {
    if (bin == 0 || bin == bins) return PrintAs(type, bin == 0 ? totals.least_measured : totals.greatest_measured);
    return PrintAs(type, PointAt(kind, low + width * static_cast<double>(bin), width / 100, Rounding::kHalfEven));
  };
  for (size_t bin = 0; bin < bins; ++bin)
    description.histogram.push_back({.low = edge(bin), .high = edge(bin + 1), .count = 0});
  for (const Step& each : steps) {
    const double place = width > 0 ? (Approximate(each.middle) - low) / width : 0;
    description.histogram[static_cast<size_t>(std::clamp(place, 0.0, static_cast<double>(bins - 1)))].count +=
        each.count;
  }
}

Description Describer::Finish(const Type& type, bool masked) const {
  Totals totals = totals_;
  for (const Entry& entry : entries_) {
    if (entry.pending > 0) totals.Add(entry.value, entry.hash, entry.pending);
  }
  Description description;
  description.count = count_;
  description.nulls = nulls_;
  description.estimated = !is_exact_;
  description.masked = masked;
  description.distinct =
      is_exact_ ? entries_.size() : std::clamp<uint64_t>(totals.distinct.Estimate(), kMostEntries + 1, count_ - nulls_);
  if (masked || count_ == nulls_) return description;

  description.min = PrintAbridged(type, totals.min);
  description.max = PrintAbridged(type, totals.max);
  for (const Counted& top : Top())
    description.top.push_back({.value = PrintAbridged(type, top.value), .count = top.count});
  description.top_error = TopError();
  if (totals.sized > 0) {
    description.lengths = {.min = totals.shortest,
                           .max = totals.longest,
                           .mean = static_cast<double>(totals.length_sum) / static_cast<double>(totals.sized)};
  }
  if (totals.measured > 0) {
    constexpr int32_t kExtraPlaces = 40;
    const Decimal sum = totals.sum.Normalized();
    description.mean =
        Decimal::Divide(sum, Decimal(totals.measured), kExtraPlaces - sum.exponent(), Rounding::kHalfEven).ToDouble();
    DescribeSpread(totals, type, description);
  }
  return description;
}

}  // namespace tieout
