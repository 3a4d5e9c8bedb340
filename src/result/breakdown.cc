#include "result/breakdown.h"

#include <algorithm>
#include <tuple>

#include "base/top_k.h"
#include "result/long_values.h"

namespace tieout {
namespace {

// There is a count for each status, and then one for equal rows. Unsigned sums wrap, so kMinusOne subtracts one.
constexpr size_t kEqual = 3;
constexpr uint64_t kMinusOne = ~uint64_t{0};

struct Ranked {
  Breakdown::Group group;
  std::string label;

  /// Puts the groups with the most differing rows first, and breaks ties by the higher share of differing rows.
  bool operator<(const Ranked& other) const {
    return std::tuple(other.group.differing(), group.equal, std::string_view(label)) <
           std::tuple(group.differing(), other.group.equal, std::string_view(other.label));
  }
};

}  // namespace

void BreakdownCounter::WriteLabel(Side side, const Column& values, size_t row, std::string& label) const {
  const ColumnPair& pair = pairing_->pairs[pair_];
  // The label is the value's kind, followed by a spelling that all equal cells share.
  const Value value = pair.reader(side).Read(values, row);
  label.assign(1, static_cast<char>(value.kind()));
  const bool is_plain_text = value.kind() == Value::Kind::kText && !IsLong(value);
  label +=
      is_plain_text ? value.bytes() : std::string_view(PrintAbridged(pair.reader(side_).value_type(), Abridge(value)));
}

NamedValue BreakdownCounter::ValueOf(const std::string& label) const {
  const std::string& name = pairing_->name(pair_);
  if (pairing_->masked(pair_)) return {.name = name, .text = kMaskedValue};
  const auto kind = static_cast<Value::Kind>(label[0]);
  if (kind == Value::Kind::kNull) return {.name = name, .text = std::nullopt};
  return {.name = name, .text = label.substr(1), .is_text = kind == Value::Kind::kText};
}

void BreakdownCounter::Add(size_t worker, Side side, const Column& values, const SpillingCounter::Counts& change) {
  std::string label;
  for (size_t row = 0; row < values.rows; ++row) {
    WriteLabel(side, values, row, label);
    SpillingCounter::Counts& counts = counter_.At(worker, label);
    std::ranges::transform(counts, change, counts.begin(), std::plus());
  }
}

void BreakdownCounter::AddRows(size_t worker, const Column& values) { Add(worker, side_, values, {0, 0, 0, 1}); }

void BreakdownCounter::AddIgnoredRows(size_t worker, const Column& values) {
  Add(worker, side_, values, {0, 0, 0, kMinusOne});
}

void BreakdownCounter::AddDiffering(size_t worker, Status status, const Column& values) {
  SpillingCounter::Counts change{};
  change[static_cast<size_t>(status)] = 1;
  const Side side = status == OnlyOn(Other(side_)) ? Other(side_) : side_;
  if (side == side_) change[kEqual] = kMinusOne;
  Add(worker, side, values, change);
}

Breakdown BreakdownCounter::Finish() {
  constexpr size_t kListed = 1000;
  Breakdown breakdown;
  breakdown.column = pairing_->name(pair_);
  TopK<Ranked> worst(kListed);
  counter_.Drain([&](std::string_view label, const SpillingCounter::Counts& counts) {
    if (counts == SpillingCounter::Counts{}) return;
    const Breakdown::Group group{
        .value = {}, .equal = counts[kEqual], .changed = counts[0], .removed = counts[1], .added = counts[2]};
    breakdown.remainder.Add(group);
    ++breakdown.unlisted;
    worst.Add({.group = group, .label = std::string(label)});
  });
  for (Ranked& ranked : worst.Sorted()) {
    ranked.group.value = ValueOf(ranked.label);
    breakdown.remainder.Add(ranked.group, kMinusOne);
    --breakdown.unlisted;
    breakdown.groups.push_back(std::move(ranked.group));
  }
  return breakdown;
}

}  // namespace tieout
