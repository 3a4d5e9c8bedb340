#include "result/totals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/unicode.h"
#include "result/long_values.h"
#include "values/calendar.h"
#include "values/column_hash.h"
#include "values/conform.h"
#include "values/floats.h"

namespace tieout {
namespace {

/// Holds a usual number as coefficient / 10^places, with as few places as it needs.
struct SmallNumber {
  static constexpr int kMostPlaces = 18;

  int64_t coefficient;
  int places;

  static std::optional<SmallNumber> Of(Int128 wide, int places) {
    if (wide != static_cast<int64_t>(wide) || places < 0 || places > kMostPlaces) return std::nullopt;
    auto narrow = static_cast<int64_t>(wide);
    for (; places > 0 && narrow % 10 == 0; narrow /= 10) --places;
    return SmallNumber{.coefficient = narrow, .places = places};
  }

  static std::optional<SmallNumber> Of(const Decimal& number) {
    const int places = std::max(0, -number.Normalized().exponent());
    const std::optional<Int128> wide = number.Scaled(places);
    return wide ? Of(*wide, places) : std::nullopt;
  }

  uint64_t Hash() const {
    const UInt128 first = UInt128{static_cast<uint64_t>(coefficient) ^ 0xA0761D6478BD642F} * 0xE7037ED1A0B428DB;
    return Mix(first + static_cast<unsigned>(places));
  }

  double ToDouble() const {
    return static_cast<double>(coefficient) / static_cast<double>(static_cast<int64_t>(PowerOfTen(places)));
  }
};

uint64_t LengthOfText(std::string_view text) { return IsAscii(text) ? text.size() : CodePoints(text).size(); }

std::optional<uint64_t> LengthOf(const Value& value) {
  if (value.has_items()) return value.items().size() / (value.kind() == Value::Kind::kObject ? 2 : 1);
  if (!value.has_bytes()) return std::nullopt;
  return value.kind() == Value::Kind::kBytes ? value.bytes().size() : LengthOfText(value.bytes());
}

void Widen(Value& least, Value& greatest, const Value& value) {
  if (value.is_null()) return;
  if (least.is_null() || value < least) least = value.Owned();
  if (value > greatest) greatest = value.Owned();
}

void AddLength(uint64_t length, uint64_t count, Totals& totals) {
  totals.sized += count;
  totals.length_sum += length * count;
  totals.shortest = std::min(totals.shortest, length);
  totals.longest = std::max(totals.longest, length);
}

template <typename Slot>
bool IsLess(Slot a, Slot b) {
  return a < b;
}

/// Most texts differ in their first byte, which spares a call.
bool IsLess(std::string_view a, std::string_view b) {
  const bool first_decides = !a.empty() && !b.empty() && a[0] != b[0];
  return first_decides ? static_cast<uint8_t>(a[0]) < static_cast<uint8_t>(b[0]) : a < b;
}

/// Adds groups of cells without reading them as values. `add(slot, count)` adds all but the bounds, or returns false
/// for a slot that it cannot handle. Returns the groups that are left.
template <typename Slot, typename AddSlot>
std::vector<CellGroup> AddSlots(const Slot* slots, std::span<const CellGroup> groups, const AddSlot& add,
                                const std::function<void(uint32_t row)>& add_bound) {
  std::vector<CellGroup> left;
  const Slot* least = nullptr;
  const Slot* greatest = nullptr;
  for (const CellGroup& group : groups) {
    const Slot& slot = slots[group.row];
    if (!add(slot, group.rows)) {
      left.push_back(group);
      continue;
    }
    if (least == nullptr || IsLess(slot, *least)) least = &slot;
    if (greatest == nullptr || IsLess(*greatest, slot)) greatest = &slot;
  }
  for (const Slot* bound : {least, greatest}) {
    if (bound != nullptr) add_bound(static_cast<uint32_t>(bound - slots));
  }
  return left;
}

}  // namespace

uint64_t HashOf(const Value& value) {
  if (value.has_bytes()) return HashBytes(value.bytes(), 1);
  if (const std::optional<SmallNumber> small = IsMeasurable(value) ? SmallNumber::Of(value.number()) : std::nullopt)
    return small->Hash();
  thread_local std::string canonical;
  canonical.clear();
  value.AppendCanonical(canonical);
  return HashBytes(canonical, 0);
}

bool IsMeasurable(const Value& value) {
  return (value.kind() == Value::Kind::kNumber || value.is_temporal()) && value.number().is_finite();
}

double Approximate(const Value& value) {
  const std::optional<SmallNumber> small = SmallNumber::Of(value.number());
  return small ? small->ToDouble() : std::clamp(value.number().Normalized().ToDouble(), -1e307, 1e307);
}

void Totals::Add(const Value& value, uint64_t hash, uint64_t count) {
  Widen(min, max, Abridge(value));
  distinct.Add(hash);
  if (IsMeasurable(value)) {
    measured += count;
    Widen(least_measured, greatest_measured, value);
    sum = sum + value.number() * Decimal(count);
    ranges.Add(Approximate(value), count);
  } else if (const std::optional<uint64_t> length = LengthOf(value)) {
    AddLength(*length, count, *this);
  }
}

void Totals::AddGroups(const CellReader& reader, const Column& column, const Column& conformed,
                       std::span<const CellGroup> groups) {
  const Type& storage = reader.value_type();
  const auto add_bound = [&](uint32_t row) {
    const Value value = reader.Read(column, row);
    Widen(min, max, Abridge(value));
    if (IsMeasurable(value)) Widen(least_measured, greatest_measured, value);
  };
  std::array<Int128, SmallNumber::kMostPlaces + 1> sums_by_places{};
  const auto add_number = [&](const std::optional<SmallNumber>& number, uint32_t count) {
    if (!number) return false;
    measured += count;
    sums_by_places[static_cast<size_t>(number->places)] += Int128{number->coefficient} * count;
    distinct.Add(number->Hash());
    ranges.Add(number->ToDouble(), count);
    return true;
  };

  std::optional<std::vector<CellGroup>> left;
  if (storage.id == TypeId::kText) {
    const auto add_text = [&](std::string_view text, uint32_t count) {
      distinct.Add(HashBytes(text, 1));
      AddLength(LengthOfText(text), count, *this);
      return true;
    };
    left = AddSlots(conformed.views(), groups, add_text, add_bound);
  } else if (storage.id == TypeId::kFloat && storage.width == sizeof(double)) {
    const auto add_double = [&](double value, uint32_t count) {
      if (!std::isfinite(value)) return false;
      const Decimal meaning = Float{.value = value}.Meaning();
      return meaning.coefficient() && add_number(SmallNumber::Of(*meaning.coefficient(), -meaning.exponent()), count);
    };
    left = AddSlots(conformed.values.as<double>(), groups, add_double, add_bound);
  }
  WithScaledIntegers(storage, [&]<typename Integer>(Integer /*zero*/) {
    const auto add_integer = [&, is_date = storage.id == TypeId::kDate](Integer slot, uint32_t count) {
      return add_number(SmallNumber::Of(is_date ? Int128{slot} * kSecondsPerDay : slot, storage.scale), count);
    };
    left = AddSlots(conformed.values.as<Integer>(), groups, add_integer, add_bound);
  });
  for (int places = 0; places <= SmallNumber::kMostPlaces; ++places) {
    if (const Int128 part = sums_by_places[static_cast<size_t>(places)]; part != 0) sum = sum + Decimal(part, -places);
  }
  for (const CellGroup& group : left ? *left : groups) {
    const Value value = reader.Read(column, group.row);
    Add(value, HashOf(value), group.rows);
  }
}

void Totals::Merge(const Totals& other) {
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

void Totals::Transfer(Archive& archive) {
  archive(min, max, measured, least_measured, greatest_measured, sum, sized, length_sum, shortest, longest, distinct,
          ranges);
}

}  // namespace tieout
