#include "connectors/delta/statistics.h"

#include "connectors/snapshots/json_members.h"
#include "values/cell.h"

namespace tieout {
namespace {

std::optional<uint64_t> CountIn(const nlohmann::json& written) {
  return written.is_number_unsigned() ? std::optional(written.get<uint64_t>()) : std::nullopt;
}

/// Returns a bound of a type that every writer records soundly. Floats leave out NaN, and decimals pass through floats.
std::optional<Value> BoundIn(const nlohmann::json& written, const Type& type) {
  if (type.id == TypeId::kInteger && written.is_number_integer()) return Value::Number(Decimal(written.get<int64_t>()));
  if (!written.is_string()) return std::nullopt;
  if (type.id == TypeId::kText) return Value::Holding(Value::Kind::kText, written);
  const std::optional<Value> time =
      IsDateOrTimestamp(type) ? ParseAs(type, written.get<std::string>(), TimeZone()) : std::nullopt;
  // Writers disagree on the calendar of early days.
  constexpr int64_t kYear1900 = -2'208'988'800;
  return time && time->kind() == Value::Kind::kInstant && time->number() > Decimal(kYear1900) ? time : std::nullopt;
}

}  // namespace

FileStatistics::FileStatistics(const std::string& text)
    : statistics_(nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false)) {}

std::optional<uint64_t> FileStatistics::rows() const { return CountIn(MemberOf(statistics_, "numRecords")); }

ValueBounds FileStatistics::BoundsOf(const std::string& physical_name, const Type& type) const {
  const auto entry = [&](const char* group) -> const nlohmann::json& {
    return MemberOf(MemberOf(statistics_, group), physical_name);
  };
  ValueBounds bounds{.least = BoundIn(entry("minValues"), type), .greatest = BoundIn(entry("maxValues"), type)};
  // A time is cut to milliseconds, and text to a prefix.
  if (type.id == TypeId::kTimestamp) {
    const Decimal millisecond(1, -3);
    if (bounds.least) bounds.least = Value(Value::Kind::kInstant, bounds.least->number() - millisecond);
    if (bounds.greatest) bounds.greatest = Value(Value::Kind::kInstant, bounds.greatest->number() + millisecond);
  }
  if (bounds.greatest && type.id == TypeId::kText)
    bounds.greatest = Value::Holding(Value::Kind::kText, std::string(bounds.greatest->bytes()) + '\xFF');
  if (const std::optional<uint64_t> nulls = type.id >= TypeId::kJson ? std::nullopt : CountIn(entry("nullCount"))) {
    bounds.may_hold_nulls = *nulls != 0;
    // Beside a deletion vector, the count may leave out deleted rows that `numRecords` includes, but never the reverse.
    bounds.may_hold_values = nulls != rows();
  }
  return bounds;
}

}  // namespace tieout
