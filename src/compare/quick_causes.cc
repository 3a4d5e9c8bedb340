#include "compare/quick_causes.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "values/calendar.h"

namespace tieout {
namespace {

/// Holds a diagnosis whose gap is an integer in the column's scale.
struct Finding {
  enum class Kind : uint8_t { kUnsure, kNoCause, kCause };

  Kind kind = Kind::kUnsure;
  Cause cause = Cause::kScale;
  int32_t amount = 0;
  /// This is 0 for a cause that has no gap.
  int64_t gap = 0;
  bool is_reversed = false;

  static Finding Of(Cause cause, int64_t amount = 0, int64_t gap = 0, bool is_reversed = false) {
    return {.kind = Kind::kCause,
            .cause = cause,
            .amount = static_cast<int32_t>(amount),
            .gap = gap,
            .is_reversed = is_reversed};
  }
};

constexpr Finding kUnsure{.kind = Finding::Kind::kUnsure};
constexpr Finding kNoCause{.kind = Finding::Kind::kNoCause};

// Two numbers that differ only by the noise of a float, or of a double, share at least this many leading bits.
constexpr int kFloatNoiseBits = 19;
constexpr int kDoubleNoiseBits = 47;

int64_t TenTo(int power) { return static_cast<int64_t>(PowerOfTen(power)); }

/// Counts the zeros at the end of a number, up to `most`.
int TrailingZeros(int64_t number, int most) {
  int zeros = 0;
  for (; zeros < most && number % 10 == 0; number /= 10) ++zeros;
  return zeros;
}

/// Follows `DiagnoseTime` in causes.cc, for times in `scale` places of a second.
class QuickTimes {
 public:
  QuickTimes(int scale, bool is_duration)
      : scale_(scale), second_(TenTo(scale)), day_(second_ * kSecondsPerDay), is_duration_(is_duration) {}

  Finding Diagnose(int64_t left, int64_t right) {
    const int64_t gap = std::abs(right - left);
    // Swapping the day and the month moves a date by at least 27 days.
    if (gap >= day_) return gap < 27 * day_ ? kNoCause : kUnsure;
    if (gap < second_) {
      const Finding kept = PrecisionKept(left, right);
      return kept.kind != Finding::Kind::kNoCause ? kept : PrecisionKept(right, left);
    }
    if (right - left != shift_) {
      if (is_duration_ || gap % (900 * second_) != 0 || gap > 14 * 3600 * second_) return kUnsure;
      shift_ = right - left;
      shift_seconds_ = shift_ / second_;
    }
    // A time at midnight may be the other one cut to its day. A day is a multiple of 128 units, so that cheap test goes
    // first.
    const auto is_midnight = [&](int64_t time) { return time % 128 == 0 && time % day_ == 0; };
    return is_midnight(left) || is_midnight(right) ? kUnsure : Finding::Of(Cause::kTimeShift, shift_seconds_);
  }

 private:
  Finding PrecisionKept(int64_t coarse, int64_t fine) const {
    const int zeros = TrailingZeros(coarse, scale_);
    const int64_t unit = TenTo(zeros);
    const int64_t gap = std::abs(fine - coarse);
    if (2 * gap < unit || (fine > coarse && gap < unit)) return Finding::Of(Cause::kTimePrecision, scale_ - zeros, gap);
    return 2 * gap == unit ? kUnsure : kNoCause;
  }

  int scale_;
  int64_t second_;
  int64_t day_;
  bool is_duration_;
  /// These hold the last shift that was found, since nearly all cells share one.
  int64_t shift_ = 0;
  int64_t shift_seconds_ = 0;
};

/// Follows `DiagnoseNumber` in causes.cc, for numbers that are stored in units of 10^-`scale` and written with
/// `places`.
Finding DiagnoseScaled(int64_t left, int64_t right, int scale, Both<int> places) {
  const int64_t gap = std::abs(right - left);
  if (gap <= std::abs(left) >> kFloatNoiseBits) {
    // So small a gap may be the noise of a double, or of a float if either number is exactly one.
    const auto may_be_float = [&](int64_t number) {
      const double value = static_cast<double>(number) / static_cast<double>(TenTo(scale));
      return std::abs(number) > int64_t{1} << 53 || static_cast<float>(value) == value;
    };
    if (gap <= std::abs(left) >> kDoubleNoiseBits || may_be_float(left) || may_be_float(right)) return kUnsure;
  }
  if (gap < TenTo(scale)) {
    if (places[kLeft] == places[kRight])
      places = {scale - TrailingZeros(left, scale), scale - TrailingZeros(right, scale)};
    const int kept = std::min(places[kLeft], places[kRight]);
    const int64_t unit = kept <= scale && places[kLeft] != places[kRight] ? TenTo(scale - kept) : 0;
    const auto [coarse, fine] = places[kLeft] < places[kRight] ? std::pair(left, right) : std::pair(right, left);
    const bool is_toward_zero = (fine > 0) == (fine > coarse);
    if (2 * gap < unit || (unit > 0 && 2 * gap == unit && (!is_toward_zero || coarse / unit % 2 == 0)))
      return Finding::Of(Cause::kRounding, kept, gap, places[kLeft] < places[kRight]);
    if (gap < unit && is_toward_zero) return Finding::Of(Cause::kTruncation, kept, gap);
  }
  if (left == -right) return Finding::Of(Cause::kSign);
  const auto [small, large] = std::abs(left) < std::abs(right) ? std::pair(left, right) : std::pair(right, left);
  Int128 multiple = small;
  for (int power = 1; small != 0 && power <= 18; ++power) {
    multiple *= 10;
    if (multiple == large) return Finding::Of(Cause::kScale, large == right ? power : -power);
    if ((multiple < 0 ? -multiple : multiple) > std::abs(large)) break;
  }
  return kNoCause;
}

/// Finds float noise, and rules out the other causes where the sizes of the two doubles allow.
Finding DiagnoseDoubles(double left, double right) {
  const double gap = std::abs(right - left);
  if (!std::isfinite(gap) || std::abs(left) < 0x1p-900) return kUnsure;
  const double unit_in_last_place =
      std::bit_cast<double>(std::bit_cast<uint64_t>(left) & uint64_t{0x7FF} << 52) * 0x1p-52;
  if (gap <= 4 * unit_in_last_place) return Finding::Of(Cause::kFloatNoise, sizeof(double));
  // Rounding moves a number by less than a tenth, or by less than one if it leaves a whole number.
  const bool may_be_rounded = gap < 0.11 || (gap < 1.01 && (std::floor(left) == left || std::floor(right) == right));
  // A ratio between 0.11 and 9 rules out a change of sign or of scale.
  const double ratio = right / left;
  return gap > std::abs(left) / (1 << kFloatNoiseBits) && !may_be_rounded && ratio > 0.11 && ratio < 9 ? kNoCause
                                                                                                       : kUnsure;
}

/// Returns the places that a number is written with, or -1 if it takes a full parse to tell.
int PlacesOf(const CellReader& reader, const Column& cells, size_t row) {
  if (reader.stored.id == TypeId::kInteger || reader.stored.id == TypeId::kDecimal) return reader.stored.scale;
  if (reader.stored.id != TypeId::kText || reader.notation) return -1;
  const std::string_view text = cells.views()[row];
  const auto is_digit = [](char c) { return IsDigit(c); };
  const auto last = std::find_if_not(text.rbegin(), text.rend(), is_digit);
  if (last == text.rend() || (*last == '-' && last + 1 == text.rend())) return 0;
  return *last == '.' ? static_cast<int>(last - text.rbegin()) : -1;
}

/// Sums up findings by their cause, amount and direction.
class FindingCounter {
 public:
  void Add(const Finding& finding) {
    if (finding.kind != Finding::Kind::kCause) return;
    auto total = std::ranges::find_if(totals_, [&](const Total& each) {
      return each.widest.cause == finding.cause && each.widest.amount == finding.amount &&
             each.widest.is_reversed == finding.is_reversed;
    });
    if (total == totals_.end()) total = totals_.insert(total, {.widest = finding, .cells = 0});
    total->widest.gap = std::max(total->widest.gap, finding.gap);
    ++total->cells;
  }

  void Report(int scale, const std::function<void(const Diagnosis&, uint64_t)>& count) const {
    for (const auto& [widest, cells] : totals_) {
      count({.cause = widest.cause,
             .amount = widest.amount,
             .gap = widest.gap > 0 ? std::optional(Decimal(widest.gap, -scale)) : std::nullopt,
             .is_reversed = widest.is_reversed},
            cells);
    }
  }

 private:
  struct Total {
    Finding widest;
    uint64_t cells;
  };

  std::vector<Total> totals_;
};

}  // namespace

RowList DiagnoseConformed(const ColumnPair& pair, const Both<const Column*>& cells, const Both<Column>& conformed,
                          const RowList& changed, const std::function<void(const Diagnosis&, uint64_t)>& count) {
  const Type& storage = pair.common();
  // A side whose floats are converted to another storage may have noise of its own width.
  const bool has_floats = pair.Holds([](const Type& type) { return type.id == TypeId::kFloat; });
  std::optional<RowList> unsure;
  FindingCounter counter;
  const auto run = [&]<typename Slot>(Slot /*zero*/, const auto& diagnose) {
    const Slot* const left = conformed[kLeft].values.as<Slot>();
    const Slot* const right = conformed[kRight].values.as<Slot>();
    unsure.emplace();
    for (const uint32_t row : changed) {
      const bool has_null = conformed[kLeft].IsNull(row) || conformed[kRight].IsNull(row);
      const Finding finding = has_null ? kUnsure : diagnose(left[row], right[row], row);
      if (finding.kind == Finding::Kind::kUnsure) unsure->push_back(row);
      counter.Add(finding);
    }
  };
  // Below this, no difference or doubled difference overflows.
  const auto are_narrow = [](Int128 a, Int128 b) {
    return std::max(a, b) < Int128{1} << 61 && std::min(a, b) > -(Int128{1} << 61);
  };

  if (storage.id == TypeId::kFloat && storage.width == 8)
    run(0.0, [](double left, double right, size_t /*row*/) { return DiagnoseDoubles(left, right); });
  WithScaledIntegers(storage, [&](auto zero) {
    if (storage.is_temporal() && storage.scale >= 0 && storage.scale <= 9) {
      QuickTimes times(storage.scale, storage.id == TypeId::kDuration);
      const int64_t unit = storage.id == TypeId::kDate ? kSecondsPerDay : 1;
      run(zero, [&](Int128 left, Int128 right, size_t /*row*/) {
        if (!are_narrow(left, right)) return kUnsure;
        return times.Diagnose(static_cast<int64_t>(left) * unit, static_cast<int64_t>(right) * unit);
      });
    } else if (storage.is_numeric() && !has_floats && storage.scale >= 0 && storage.scale <= 18) {
      run(zero, [&](Int128 left, Int128 right, size_t row) {
        const Both<int> places = {PlacesOf(pair.reader(kLeft), *cells[kLeft], row),
                                  PlacesOf(pair.reader(kRight), *cells[kRight], row)};
        if (!are_narrow(left, right) || places[kLeft] < 0 || places[kRight] < 0) return kUnsure;
        return DiagnoseScaled(static_cast<int64_t>(left), static_cast<int64_t>(right), storage.scale, places);
      });
    }
  });
  counter.Report(storage.scale, count);
  return std::move(unsure).value_or(changed);
}

}  // namespace tieout
