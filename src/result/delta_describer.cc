#include "result/delta_describer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "result/long_values.h"

namespace tieout {
namespace {

/// Limits the text length for edit distances, whose cost is quadratic in that length.
constexpr size_t kLongestEdit = 1000;

bool IsContinuation(std::string_view text, size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; }

/// Removes the common prefix and suffix, which do not affect the edit distance.
void TrimCommonEnds(std::string_view& a, std::string_view& b) {
  auto prefix = static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (prefix > 0 && (IsContinuation(a, prefix) || IsContinuation(b, prefix))) --prefix;
  a.remove_prefix(prefix);
  b.remove_prefix(prefix);
  auto suffix = static_cast<size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
  while (suffix > 0 && IsContinuation(a, a.size() - suffix)) --suffix;
  a.remove_suffix(suffix);
  b.remove_suffix(suffix);
}

}  // namespace

void DeltaDescriber::Add(const Value& left, const Value& right, bool changed) {
  sides_[kLeft].Add(left);
  sides_[kRight].Add(right);
  ++(changed ? error_.count : equal_);
  if (!changed) return;
  error_.became_null += static_cast<uint64_t>(right.is_null());
  error_.was_null += static_cast<uint64_t>(left.is_null());
  if (left.kind() != right.kind()) return;
  if (left.kind() == Value::Kind::kBoolean) {
    ++(left.number().sign() != 0 ? error_.true_to_false : error_.false_to_true);
  } else if (left.has_number() && left.number().is_finite() && right.number().is_finite()) {
    differences_.Add(Value::Number(right.number() - left.number()));
  } else if (left.has_bytes()) {
    changes_.Add(Value::List({Abridge(left), Abridge(right)}));
    std::string_view a = left.bytes();
    std::string_view b = right.bytes();
    TrimCommonEnds(a, b);
    const size_t beyond = std::max({a.size(), b.size(), kLongestEdit}) - kLongestEdit;
    cut_texts_ |= beyond > 0;
    a = a.substr(0, kLongestEdit);
    b = b.substr(0, kLongestEdit);
    const size_t distance = left.kind() == Value::Kind::kText ? EditDistance(a, b) : EditDistanceOfBytes(a, b);
    edit_distances_.Add(Value::Number(Decimal(distance + beyond)));
  }
}

void DeltaDescriber::AddEqual(const Both<Describer>& sides, uint64_t rows) {
  equal_ += rows;
  for (const Side side : kSides) sides_[side].Merge(sides[side]);
}

void DeltaDescriber::Merge(DeltaDescriber other) {
  equal_ += other.equal_;
  for (const Side side : kSides) sides_[side].Merge(std::move(other.sides_[side]));
  for (const auto count : {&ErrorDescription::count, &ErrorDescription::became_null, &ErrorDescription::was_null,
                           &ErrorDescription::true_to_false, &ErrorDescription::false_to_true}) {
    error_.*count += other.error_.*count;
  }
  differences_.Merge(std::move(other.differences_));
  edit_distances_.Merge(std::move(other.edit_distances_));
  cut_texts_ |= other.cut_texts_;
  changes_.Merge(std::move(other.changes_));
}

void DeltaDescriber::Transfer(Archive& archive) {
  archive(equal_, sides_, differences_, edit_distances_, cut_texts_, changes_);
  archive(error_.count, error_.became_null, error_.was_null, error_.true_to_false, error_.false_to_true);
}

size_t DeltaDescriber::bytes() const {
  return sides_[kLeft].bytes() + sides_[kRight].bytes() + differences_.bytes() + edit_distances_.bytes() +
         changes_.bytes();
}

ColumnDelta DeltaDescriber::Finish(const Pairing& pairing, size_t pair) const {
  const bool masked = pairing.masked(pair);
  const auto type_of = [&](Side side) -> const Type& { return pairing.pairs[pair].reader(side).value_type(); };
  ColumnDelta delta{.equal = equal_, .not_equal = error_.count, .sides = {}, .error = error_};
  for (const Side side : kSides) delta.sides[side] = sides_[side].Finish(type_of(side), masked);
  delta.error.difference = differences_.Finish(Type::AnyNumber(), masked);
  delta.error.in_seconds = type_of(kLeft).is_temporal();
  delta.error.edit_distance = edit_distances_.Finish(Type::AnyNumber(), masked);
  delta.error.edit_distance.estimated |= cut_texts_;
  if (masked) {
    delta.error.true_to_false = delta.error.false_to_true = 0;
    return delta;
  }
  const auto print = [](const Value& value) { return PrintAbridged(Type::Of(TypeId::kText), value); };
  for (const Describer::Counted& change : changes_.Top()) {
    const std::span<const Value> values = change.value.items();
    delta.error.top_changes.push_back({.values = {print(values[kLeft]), print(values[kRight])}, .count = change.count});
  }
  delta.error.top_changes_error = changes_.TopError();
  return delta;
}

}  // namespace tieout
