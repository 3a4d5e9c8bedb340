#include "explain/remainder/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/quoting.h"
#include "base/text.h"
#include "values/calendar.h"

namespace tieout {
namespace {

constexpr size_t kMostListedValues = 4;
constexpr size_t kLongestListedValue = 200;
/// Each end of a range is tried at up to this many places.
constexpr size_t kMostBounds = 96;

double LogLikelihood(double hits, double rows) {
  const auto term = [&](double count) { return count > 0 ? count * std::log(count / rows) : 0; };
  return term(hits) + term(rows - hits);
}

/// Groups a column's cells into bins. An odd bin holds one value that a differing row has, and an even bin holds the
/// values between two of those.
class ValueBins {
 public:
  ValueBins(const SampledColumn& column, const RowWeights& weights) : column_(&column) {
    const auto read = [&](const Column* cells, size_t row) { return column.reader->Read(*cells, row); };
    values_.emplace_back();
    for (size_t row = 0; row < column.differing->rows; ++row) values_.push_back(read(column.differing, row));
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
    before_.resize(2 * values_.size() + 2);
    const auto bin_of = [&](const Value& value) {
      const auto found = std::ranges::lower_bound(values_, value);
      return 2 * static_cast<size_t>(found - values_.begin()) +
             static_cast<size_t>(found != values_.end() && *found == value);
    };
    for (size_t row = 0; row < column.differing->rows; ++row)
      before_[differing_.emplace_back(bin_of(read(column.differing, row))) + 1].differing +=
          static_cast<double>(weights.differing[row]);
    for (size_t row = 0; row < column.all->rows; ++row)
      before_[all_.emplace_back(bin_of(read(column.all, row))) + 1].all += static_cast<double>(weights.all[row]);
    for (size_t bin = 1; bin < before_.size(); ++bin)
      before_[bin] = {before_[bin].differing + before_[bin - 1].differing, before_[bin].all + before_[bin - 1].all};
  }

  /// NULL comes first.
  const std::vector<Value>& values() const { return values_; }
  static size_t BinOf(size_t value) { return 2 * value + 1; }
  size_t last_bin() const { return 2 * values_.size(); }
  Contrast Between(size_t first, size_t last) const {
    return {before_[last + 1].differing - before_[first].differing, before_[last + 1].all - before_[first].all};
  }

  template <typename Holds>
  SliceCondition MakeCondition(std::string sql, size_t constants, const Holds& holds) const {
    SliceCondition condition{.sql = std::move(sql), .constants = constants, .differing = {}, .all = {}};
    for (const size_t bin : differing_) condition.differing.push_back(holds(bin));
    for (const size_t bin : all_) condition.all.push_back(holds(bin));
    return condition;
  }

  /// Returns an empty string for a value that no plain literal gives.
  std::string Literal(size_t index) const {
    const Value& value = values_[index];
    if (value.kind() == Value::Kind::kText)
      return value.bytes().size() > kLongestListedValue ? "" : StringLiteral(std::string(value.bytes()), '\'');
    if (!value.has_number() || !value.number().is_finite()) return {};
    if (value.kind() == Value::Kind::kBoolean) return value.ToString();
    if (value.kind() == Value::Kind::kNumber) return value.number().ToFullString();
    if (value.kind() != Value::Kind::kInstant) return {};
    const Type& type = column_->reader->value_type();
    const std::string local = PrintTimestamp(column_->reader->zone.ToLocal(value.number()));
    if (type.id == TypeId::kDate) return fmt::format("DATE '{}'", local.substr(0, local.find(' ')));
    return fmt::format("TIMESTAMP '{}{}'", local, column_->reader->stored.zoned ? "Z" : "");
  }

 private:
  const SampledColumn* column_;
  std::vector<Value> values_;
  std::vector<size_t> differing_;
  std::vector<size_t> all_;
  /// Counts the rows in the bins before each.
  std::vector<Contrast> before_;
};

void AddValueList(const SampledColumn& column, const ValueBins& bins, const SliceTest& test,
                  std::vector<SliceCondition>& found) {
  const auto count_of = [&](size_t value) { return bins.Between(ValueBins::BinOf(value), ValueBins::BinOf(value)); };
  std::vector<size_t> order(bins.values().size() - 1);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::stable_sort(order, std::greater(), [&](size_t value) { return count_of(value).differing; });
  Contrast inside;
  double best = 0;
  size_t length = 0;
  for (size_t i = 0; i < std::min(order.size(), kMostListedValues) && !bins.Literal(order[i]).empty(); ++i) {
    inside = {inside.differing + count_of(order[i]).differing, inside.all + count_of(order[i]).all};
    if (test.Score(inside, i + 1) <= best) continue;
    best = test.Score(inside, i + 1);
    length = i + 1;
  }
  if (length == 0) return;
  order.resize(length);
  std::ranges::sort(order);
  std::vector<std::string> literals(length);
  std::ranges::transform(order, literals.begin(), [&](size_t value) { return bins.Literal(value); });
  found.push_back(
      bins.MakeCondition(column.operand + (length == 1 ? " = " + literals[0] : " IN (" + Join(literals) + ")"), length,
                         [&](size_t bin) { return bin % 2 == 1 && std::ranges::binary_search(order, bin / 2); }));
}

/// Dates that are stored as text sort as dates do, if they start with the year.
bool MayBoundARange(const Value& value) {
  if (value.kind() != Value::Kind::kText)
    return value.kind() == Value::Kind::kNumber || value.kind() == Value::Kind::kInstant;
  const std::string_view text = value.bytes();
  return text.size() >= 10 && IsDigit(text[0]) && text[4] == '-' && text[7] == '-';
}

void AddRange(const SampledColumn& column, const ValueBins& bins, const SliceTest& test,
              std::vector<SliceCondition>& found) {
  const std::vector<Value>& values = bins.values();
  std::vector<size_t> ordered;
  for (size_t value = 0; value < values.size(); ++value) {
    if (MayBoundARange(values[value]) && !bins.Literal(value).empty()) ordered.push_back(value);
  }
  if (ordered.size() < 2) return;
  // The bounds lie close together near the ends, where a few stray rows must be left out.
  std::vector<size_t> steps;
  for (size_t step = 0; step < ordered.size(); step += 1 + step / (kMostBounds / 6)) steps.push_back(step);
  constexpr size_t kOpen = SIZE_MAX;
  steps.insert(steps.begin(), kOpen);
  const auto first_bin = [&](size_t low) {
    return low == kOpen ? ValueBins::BinOf(0) + 1 : ValueBins::BinOf(ordered[low]);
  };
  const auto last_bin = [&](size_t high) {
    return high == kOpen ? bins.last_bin() : ValueBins::BinOf(ordered[ordered.size() - 1 - high]);
  };
  const auto constants = [&](size_t low, size_t high) {
    return static_cast<size_t>(low != kOpen) + static_cast<size_t>(high != kOpen);
  };
  double best = 0;
  std::pair<size_t, size_t> bounds;
  for (const size_t low : steps) {
    for (const size_t high : steps) {
      if (constants(low, high) == 0 || first_bin(low) >= last_bin(high)) continue;
      const double score = test.Score(bins.Between(first_bin(low), last_bin(high)), constants(low, high));
      if (score > best) best = score, bounds = {low, high};
    }
  }
  if (best == 0) return;
  const size_t first = first_bin(bounds.first);
  const size_t last = last_bin(bounds.second);
  std::string sql = column.operand;
  if (bounds.first == kOpen) {
    sql += " <= " + bins.Literal(last / 2);
  } else if (bounds.second == kOpen) {
    sql += " >= " + bins.Literal(first / 2);
  } else {
    sql += fmt::format(" BETWEEN {} AND {}", bins.Literal(first / 2), bins.Literal(last / 2));
  }
  found.push_back(bins.MakeCondition(sql, constants(bounds.first, bounds.second),
                                     [&](size_t bin) { return bin >= first && bin <= last; }));
}

}  // namespace

double SliceTest::Score(Contrast inside, size_t constants) const {
  if (2 * inside.differing <= totals_.differing || inside.differing * totals_.all <= inside.all * totals_.differing)
    return 0;
  const double ratio = LogLikelihood(inside.differing, totals_.differing) + LogLikelihood(inside.all, totals_.all) -
                       LogLikelihood(inside.differing + inside.all, totals_.differing + totals_.all);
  // A constant that is taken from the rows fits one of them for free, and there were as many to choose from as rows.
  const auto chosen = static_cast<double>(constants);
  return std::max(0.0, ratio * (1 - chosen / totals_.differing) - chosen * (1 + std::log(totals_.differing)));
}

bool SliceTest::Passes(Contrast inside, size_t constants) const {
  constexpr double kOdds = 1000;
  return 2 * inside.all * totals_.differing <= inside.differing * totals_.all &&
         Score(inside, constants) > std::log(kOdds * columns_);
}

Contrast SliceCondition::Count(const RowWeights& weights) const {
  Contrast inside;
  for (size_t row = 0; row < differing.size(); ++row)
    inside.differing += differing[row] ? static_cast<double>(weights.differing[row]) : 0;
  for (size_t row = 0; row < all.size(); ++row) inside.all += all[row] ? static_cast<double>(weights.all[row]) : 0;
  return inside;
}

SliceCondition SliceCondition::And(const SliceCondition& other) const {
  SliceCondition both{.sql = sql + " AND " + other.sql,
                      .constants = constants + other.constants + 1,
                      .differing = differing,
                      .all = all};
  for (size_t row = 0; row < differing.size(); ++row) both.differing[row] = differing[row] && other.differing[row];
  for (size_t row = 0; row < all.size(); ++row) both.all[row] = all[row] && other.all[row];
  return both;
}

std::vector<SliceCondition> FindConditions(const SampledColumn& column, const RowWeights& weights,
                                           const SliceTest& test) {
  const ValueBins bins(column, weights);
  std::vector<SliceCondition> found;
  const size_t nulls = ValueBins::BinOf(0);
  if (test.Score(bins.Between(nulls, nulls), 0) > 0)
    found.push_back(
        bins.MakeCondition(column.nullable_operand + " IS NULL", 0, [&](size_t bin) { return bin == nulls; }));
  if (test.Score(bins.Between(nulls + 1, bins.last_bin()), 0) > 0)
    found.push_back(
        bins.MakeCondition(column.nullable_operand + " IS NOT NULL", 0, [&](size_t bin) { return bin != nulls; }));
  AddValueList(column, bins, test, found);
  AddRange(column, bins, test, found);
  return found;
}

}  // namespace tieout
