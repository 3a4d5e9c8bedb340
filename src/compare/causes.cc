#include "compare/causes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/floats.h"

namespace tieout {
namespace {

using Kind = Value::Kind;

/// Returns whether `garbled` is what results from decoding the bytes of `original` as Windows-1252 or Latin-1.
bool IsMisread(std::string_view garbled, std::string_view original) {
  for (const char byte : original) {
    if (garbled.empty()) return false;
    const char32_t c = TakeCodePoint(garbled);
    const size_t extra = kWindowsExtras.find(c);
    if ((extra != std::u32string_view::npos ? 0x80 + extra : c) != static_cast<unsigned char>(byte)) return false;
  }
  return garbled.empty();
}

/// Returns whether the texts differ only where one has a byte that is not UTF-8 and the other its Western character.
bool DifferInStrayBytesOnly(std::string_view left, std::string_view right) {
  const auto take_western = [](std::string_view& text) {
    const char32_t c = TakeCodePoint(text);
    if (c < kStrayByte) return c;
    const char32_t byte = c - kStrayByte;
    return byte - 0x80 < kWindowsExtras.size() ? kWindowsExtras[byte - 0x80] : byte;
  };
  while (!left.empty() && !right.empty()) {
    if (take_western(left) != take_western(right)) return false;
  }
  return left.empty() && right.empty();
}

std::optional<Decimal> NumberWithAnyZeros(std::string_view text) {
  return !text.empty() && IsDigit(text.back()) ? Decimal::Parse(text) : std::nullopt;
}

bool StartsWithExtraZero(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return text.size() > 1 && text[0] == '0' && IsDigit(text[1]);
}

/// Cheaply rules out most pairs of texts, so that their white space need not be squeezed.
bool CouldDifferInSpaceOnly(std::string_view left, std::string_view right) {
  const auto is_plain = [](char c) { return c > ' '; };
  const auto [a, b] = std::ranges::mismatch(left, right);
  return a == left.end() || b == right.end() || !is_plain(*a) || !is_plain(*b);
}

std::optional<Diagnosis> DiagnoseText(std::string_view left, std::string_view right) {
  if (CouldDifferInSpaceOnly(left, right) && SqueezeWhitespace(left) == SqueezeWhitespace(right)) {
    return Diagnosis{Cause::kWhitespace};
  }
  if (IsAscii(left) && IsAscii(right)) {
    if (EqualsIgnoringAsciiCase(left, right)) return Diagnosis{Cause::kCase};
  } else {
    if (FoldCase(left) == FoldCase(right)) return Diagnosis{Cause::kCase};
    if (ToNfc(left) == ToNfc(right)) return Diagnosis{Cause::kUnicodeForm};
    if (IsMisread(left, right) || IsMisread(right, left) || DifferInStrayBytesOnly(left, right))
      return Diagnosis{Cause::kEncoding};
  }
  if (StartsWithExtraZero(left) || StartsWithExtraZero(right)) {
    const std::optional<Decimal> number = NumberWithAnyZeros(left);
    if (number && number == NumberWithAnyZeros(right)) return Diagnosis{Cause::kLeadingZeros};
  }
  const auto [shorter, longer] = left.size() < right.size() ? std::pair(left, right) : std::pair(right, left);
  if (!shorter.empty() && longer.starts_with(shorter)) {
    return Diagnosis{Cause::kTruncation, static_cast<int32_t>(std::min<size_t>(CodePoints(shorter).size(), 1 << 16))};
  }
  return std::nullopt;
}

/// Diagnoses a cell where one side is text that did not parse as the other side's type.
std::optional<Diagnosis> DiagnoseUnparsed(const CellReader& reader, const Value& text, const Value& other) {
  const Value trimmed = Value::Holding(Kind::kText, SqueezeWhitespace(text.bytes()));
  if ((reader.notation && reader.Parse(trimmed.bytes()) == other) ||
      Coerce(trimmed, reader.read_as, reader.zone) == other)
    return Diagnosis{Cause::kWhitespace};
  if (other.kind() == Kind::kNumber && NumberWithAnyZeros(text.bytes()) == other.number()) {
    return Diagnosis{Cause::kLeadingZeros};
  }
  return std::nullopt;
}

std::optional<int32_t> NoisyFloatWidth(const ColumnPair& pair, const Decimal& left, const Decimal& right) {
  constexpr double kFewUnits = 4;
  const double a = left.ToDouble();
  const double b = right.ToDouble();
  // A larger relative difference is too big to be the rounding error of a float.
  if (!std::isfinite(a) || !std::isfinite(b) || std::abs(a - b) > std::abs(a) * 0x1p-20) return std::nullopt;
  const auto is_within = [&](size_t width) {
    return std::abs(a - b) <= kFewUnits * Float{.value = a, .width = width}.UnitInLastPlace();
  };
  // Long integers that are close together are different ids, unless one is the other rounded to a double.
  const auto is_own_double = [](const Decimal& number) {
    return Float::WrittenAs(number, 8).has_value() || !number.Scaled(0);
  };
  if (is_within(8) && (is_own_double(left) || is_own_double(right))) return 8;
  // A float that was widened to a double shows its noise in many digits.
  const auto was_float = [](const Decimal& number, double value) {
    return number.exponent() < 0 && number.Normalized().digits() > 9 && static_cast<float>(value) == value;
  };
  const bool has_float = pair.Holds([](const Type& type) { return type.id == TypeId::kFloat && type.width == 4; });
  return (has_float || was_float(left, a) || was_float(right, b)) && is_within(4) ? std::optional(4) : std::nullopt;
}

bool IsRounded(const Decimal& coarse, const Decimal& fine, int32_t places) {
  return coarse == fine.Rounded(places, Rounding::kHalfUp) || coarse == fine.Rounded(places, Rounding::kHalfEven);
}

std::optional<Diagnosis> DiagnoseNumber(const ColumnPair& pair, const Decimal& left, const Decimal& right) {
  if (!left.is_finite() || !right.is_finite()) {
    return left.sign() * right.sign() < 0 && left == -right ? std::optional(Diagnosis{Cause::kSign}) : std::nullopt;
  }
  if (const std::optional<int32_t> width = NoisyFloatWidth(pair, left, right))
    return Diagnosis{Cause::kFloatNoise, *width};

  const Decimal a = left.Normalized();
  const Decimal b = right.Normalized();
  // Trailing zeros count as places, unless both sides are padded to one scale.
  const bool padded = left.exponent() == right.exponent();
  const int32_t left_places = std::max(0, -(padded ? a : left).exponent());
  const int32_t right_places = std::max(0, -(padded ? b : right).exponent());
  if (left_places != right_places) {
    const int32_t places = std::min(left_places, right_places);
    const Decimal& coarse = left_places < right_places ? left : right;
    const Decimal& fine = left_places < right_places ? right : left;
    if (IsRounded(coarse, fine, places))
      return Diagnosis{Cause::kRounding, places, (right - left).Abs(), left_places < right_places};
    if (coarse == fine.Rounded(places, Rounding::kTowardZero))
      return Diagnosis{Cause::kTruncation, places, (right - left).Abs()};
  }
  if (left.sign() != right.sign()) return left == -right ? std::optional(Diagnosis{Cause::kSign}) : std::nullopt;
  const int32_t power = b.exponent() - a.exponent();
  if (power != 0 && a.TimesPowerOfTen(power) == b) return Diagnosis{Cause::kScale, power};
  return std::nullopt;
}

std::optional<int32_t> PrecisionKept(const Decimal& coarse, const Decimal& fine) {
  const int32_t places = std::max(0, -coarse.Normalized().exponent());
  const auto is_cut_to = [&](int64_t unit) {
    return coarse == Decimal::Divide(fine, Decimal(unit), 0, Rounding::kFloor) * Decimal(unit);
  };
  if (coarse == fine.Rounded(places, Rounding::kFloor) || IsRounded(coarse, fine, places)) return places;
  if (places == 0 && is_cut_to(60)) return Diagnosis::kWholeMinutes;
  if (places == 0 && is_cut_to(kSecondsPerDay)) return Diagnosis::kWholeDays;
  return std::nullopt;
}

bool AreDayAndMonthSwapped(const Decimal& left, const Decimal& gap) {
  const std::optional<int64_t> seconds = WholeSeconds(left);
  if (!seconds) return false;
  const int64_t days = FloorDivide(*seconds, kSecondsPerDay);
  const CivilDate date = CivilDate::FromDays(days);
  const CivilDate swapped{.year = date.year, .month = date.day, .day = date.month};
  return swapped.exists() && gap == Decimal(Int128{swapped.ToDays() - days} * kSecondsPerDay);
}

std::optional<Diagnosis> DiagnoseTime(Kind kind, const Decimal& left, const Decimal& right) {
  constexpr int64_t kQuarterHour = 900;
  constexpr int64_t kWidestShift = int64_t{14} * 3600;
  if (!left.is_finite() || !right.is_finite()) return std::nullopt;
  const Decimal gap = right - left;
  const std::optional<Int128> seconds = gap.Scaled(0);
  if (gap.Abs() < Decimal(kSecondsPerDay)) {
    std::optional<int32_t> kept = PrecisionKept(left, right);
    if (!kept) kept = PrecisionKept(right, left);
    if (kept && (kind == Kind::kInstant || *kept != Diagnosis::kWholeDays))
      return Diagnosis{Cause::kTimePrecision, *kept, gap.Abs()};
  }
  if (kind != Kind::kDuration && seconds && *seconds % kQuarterHour == 0 && gap.Abs() <= Decimal(kWidestShift)) {
    return Diagnosis{Cause::kTimeShift, static_cast<int32_t>(*seconds)};
  }
  if (kind == Kind::kInstant && AreDayAndMonthSwapped(left, gap)) return Diagnosis{Cause::kDayMonthSwap};
  return std::nullopt;
}

}  // namespace

std::string_view NameOf(Cause cause) {
  static constexpr std::array<std::string_view, 17> kNames = {
      "null_vs_empty", "became_null",    "was_null",    "whitespace",     "case",       "unicode_form",
      "encoding",      "leading_zeros",  "float_noise", "rounding",       "truncation", "sign",
      "scale",         "time_precision", "time_shift",  "day_month_swap", "type"};
  return kNames.at(static_cast<size_t>(cause));
}

std::optional<Diagnosis> Diagnose(const ColumnPair& pair, const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) {
    const Value& present = left.is_null() ? right : left;
    if (present.has_bytes() && present.bytes().empty()) return Diagnosis{Cause::kNullVsEmpty};
    return Diagnosis{right.is_null() ? Cause::kBecameNull : Cause::kWasNull};
  }
  if (left.kind() != right.kind()) {
    if (PrintAs(pair.reader(kLeft).value_type(), left) == PrintAs(pair.reader(kRight).value_type(), right))
      return Diagnosis{Cause::kType};
    if (left.kind() == Kind::kText) return DiagnoseUnparsed(pair.reader(kLeft), left, right);
    if (right.kind() == Kind::kText) return DiagnoseUnparsed(pair.reader(kRight), right, left);
    return std::nullopt;
  }
  if (left.kind() == Kind::kText) return DiagnoseText(left.bytes(), right.bytes());
  if (left.kind() == Kind::kNumber) return DiagnoseNumber(pair, left.number(), right.number());
  if (left.is_temporal()) return DiagnoseTime(left.kind(), left.number(), right.number());
  return std::nullopt;
}

ChangedLeaf FindChangedLeaf(const ColumnPair& pair, Value left, Value right) {
  ChangedLeaf leaf{.path = {}, .left = std::move(left), .right = std::move(right)};
  while (leaf.left.has_items() && leaf.left.kind() == leaf.right.kind()) {
    // These copies keep the items alive while `leaf` is overwritten with one of its children.
    const Both<Value> parents = {leaf.left, leaf.right};
    const std::span<const Value> a = parents[kLeft].items();
    const std::span<const Value> b = parents[kRight].items();
    const bool is_list = leaf.left.kind() == Kind::kList;
    size_t at = 0;
    while (at < a.size() && at < b.size() && pair.Judge(a[at], b[at]) != Verdict::kChanged) ++at;
    if (is_list ? a.size() != b.size() || at == a.size() : at == std::max(a.size(), b.size())) break;
    if (is_list) {
      leaf.path += "[]";
    } else {
      const bool is_one_sided = at % 2 == 0;
      const bool on_left = !is_one_sided || at == b.size() || (at < a.size() && a[at] < b[at]);
      leaf.path += (leaf.path.empty() ? "" : ".") + (on_left ? a : b)[at - at % 2].ToString();
      if (is_one_sided) break;
    }
    leaf.left = a[at];
    leaf.right = b[at];
  }
  return leaf;
}

}  // namespace tieout
