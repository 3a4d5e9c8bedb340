#include "result/describer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/unicode.h"
#include "values/cell.h"
#include "values/column_hash.h"
#include "values/floats.h"

namespace tieout {
namespace {

constexpr size_t kSlots = 2048;

uint64_t HashOf(const Value& value) {
  if (value.has_bytes()) return HashBytes(value.bytes(), 1);
  thread_local std::string canonical;
  canonical.clear();
  value.AppendCanonical(canonical);
  return HashBytes(canonical, 0);
}

bool IsMeasurable(const Value& value) {
  return (value.kind() == Value::Kind::kNumber || value.is_temporal()) && value.number().is_finite();
}

/// Converts a value to a double, clamped so that the difference between any two results is finite.
double Approximate(const Value& value) { return std::clamp(value.number().Normalized().ToDouble(), -1e307, 1e307); }

std::optional<uint64_t> LengthOf(const Value& value) {
  if (value.has_items()) return value.items().size() / (value.kind() == Value::Kind::kObject ? 2 : 1);
  if (!value.has_bytes()) return std::nullopt;
  return value.kind() == Value::Kind::kBytes || IsAscii(value.bytes()) ? value.bytes().size()
                                                                       : CodePoints(value.bytes()).size();
}

void Widen(Value& least, Value& greatest, const Value& value) {
  if (value.is_null()) return;
  if (least.is_null() || value < least) least = value;
  if (value > greatest) greatest = value;
}

/// Converts `at` to a value, rounded to enough decimal places to tell it from points that are `step` away.
Value PointAt(Value::Kind kind, double at, double step, Rounding rounding) {
  const int places = step > 0 ? 2 - static_cast<int>(std::floor(std::log10(step))) : 17;
  return {kind, Float{.value = at}.Shortest().Rounded(kind == Value::Kind::kNumber ? places : std::clamp(places, 0, 9),
                                                      rounding)};
}

}  // namespace

void Describer::Totals::Add(const Entry& entry) {
  const Value& value = entry.value;
  Widen(min, max, value);
  distinct.Add(entry.hash);
  if (IsMeasurable(value)) {
    measured += entry.pending;
    Widen(least_measured, greatest_measured, value);
    sum = sum + value.number() * Decimal(entry.pending);
    ranges.Add(Approximate(value), entry.pending);
  } else if (const std::optional<uint64_t> length = LengthOf(value)) {
    sized += entry.pending;
    length_sum += *length * entry.pending;
    shortest = std::min(shortest, *length);
    longest = std::max(longest, *length);
  }
}

void Describer::Totals::Merge(const Totals& other) {
  for (const Value* value : {&other.min, &other.max}) Widen(min, max, *value);
  for (const Value* value : {&other.least_measured, &other.greatest_measured})
    Widen(least_measured, greatest_measured, *value);
  measured += other.measured;
  sum = sum + other.sum;
  sized += other.sized;
  length_sum += other.length_sum;
  shortest = std::min(shortest, other.shortest);
  longest = std::max(longest, other.longest);
  distinct.Merge(other.distinct);
  ranges.Merge(other.ranges);
}

void Describer::Totals::Transfer(Archive& archive) {
  archive(min, max, measured, least_measured, greatest_measured, sum, sized, length_sum, shortest, longest, distinct,
          ranges);
}

Describer::Entry& Describer::EntryFor(const Value& value, uint64_t hash) {
  slots_.resize(kSlots);
  size_t slot = hash % kSlots;
  for (; slots_[slot] != 0; slot = (slot + 1) % kSlots) {
    Entry& entry = entries_[slots_[slot] - size_t{1}];
    if (entry.hash == hash && entry.value == value) return entry;
  }
  entries_.push_back({.value = value.Owned(), .hash = hash, .count = 0, .pending = 0});
  slots_[slot] = static_cast<uint16_t>(entries_.size());
  return entries_.back();
}

void Describer::Add(const Value& value, uint64_t count) {
  count_ += count;
  if (value.is_null()) {
    nulls_ += count;
    return;
  }
  Entry& entry = EntryFor(value, HashOf(value));
  entry.count += count;
  entry.pending += count;
  DropRareEntries();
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
    if (entry.pending > 0) totals_.Add(entry);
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
  slots_.assign(kSlots, 0);
  for (size_t i = 0; i < entries_.size(); ++i) {
    size_t slot = entries_[i].hash % kSlots;
    while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
    slots_[slot] = static_cast<uint16_t>(i + 1);
  }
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
    if (entry.pending > 0) totals.Add(entry);
  }
  Description description;
  description.count = count_;
  description.nulls = nulls_;
  description.estimated = !is_exact_;
  description.masked = masked;
  description.distinct =
      is_exact_ ? entries_.size() : std::clamp<uint64_t>(totals.distinct.Estimate(), kMostEntries + 1, count_ - nulls_);
  if (masked || count_ == nulls_) return description;

  description.min = PrintAs(type, totals.min);
  description.max = PrintAs(type, totals.max);
  for (const Counted& top : Top()) description.top.push_back({.value = PrintAs(type, top.value), .count = top.count});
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
