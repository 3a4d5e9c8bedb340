#include "compare/quick_verdicts.h"

#include <cmath>

#include "base/text.h"
#include "base/unicode.h"
#include "values/calendar.h"

namespace tieout {
namespace {

using MaybeVerdict = std::optional<Verdict>;

/// Applies a tolerance to numbers that are known only to a relative `error`.
class RoughTolerance {
 public:
  RoughTolerance(const Tolerance& tolerance, double error)
      : is_relative_(tolerance.kind == Tolerance::Kind::kRelative),
        amount_(tolerance.amount.ToDouble()),
        error_(error) {}

  MaybeVerdict Judge(double left, double right) const {
    const double allowed = is_relative_ ? amount_ * std::abs(left) : amount_;
    // The constant covers the smallest floats, whose relative error is larger.
    const double doubt = (std::abs(left) + std::abs(right) + allowed) * error_ + 1e-36;
    const double excess = std::abs(right - left) - allowed;
    // Neither test passes for NaN or an infinity.
    if (excess < -doubt) return Verdict::kTolerated;
    return excess > doubt ? MaybeVerdict(Verdict::kChanged) : std::nullopt;
  }

 private:
  bool is_relative_;
  double amount_;
  double error_;
};

class QuickJudge {
 public:
  QuickJudge(const Both<Column>& columns, const RowList& rows, std::span<MaybeVerdict> verdicts)
      : columns_(&columns), rows_(&rows), verdicts_(verdicts) {}

  /// `judge(left, right)` is asked about slots that differ. A NULL may stand for a misfit, so it gets no verdict.
  template <typename Slot, typename Judge>
  void Run(const Judge& judge) const {
    const auto& [left, right] = *columns_;
    const Slot* const a = left.values.as<Slot>();
    const Slot* const b = right.values.as<Slot>();
    const bool has_nulls = left.valid || right.valid;
    MaybeVerdict* verdict = verdicts_.data();
    for (const uint32_t row : *rows_) {
      if (!has_nulls || (!left.IsNull(row) && !right.IsNull(row)))
        *verdict = a[row] == b[row] ? MaybeVerdict(Verdict::kEqual) : judge(a[row], b[row]);
      ++verdict;
    }
  }

  template <typename Integer>
  void RunOnIntegers(const Type& storage, const Tolerance& tolerance) const {
    if (tolerance.kind == Tolerance::Kind::kRelative) {
      const RoughTolerance rough(tolerance, 0x1p-48);
      return Run<Integer>(
          [&](Integer a, Integer b) { return rough.Judge(static_cast<double>(a), static_cast<double>(b)); });
    }
    const Decimal unit = storage.id == TypeId::kDate ? Decimal(kSecondsPerDay) : Decimal(1, -storage.scale);
    const std::optional<Int128> most = Decimal::Divide(tolerance.amount, unit, 0, Rounding::kFloor).Scaled(0);
    if (!most) return;
    Run<Integer>([most = static_cast<UInt128>(*most)](Int128 a, Int128 b) {
      const UInt128 gap = static_cast<UInt128>(std::max(a, b)) - static_cast<UInt128>(std::min(a, b));
      return MaybeVerdict(gap <= most ? Verdict::kTolerated : Verdict::kChanged);
    });
  }

 private:
  const Both<Column>* columns_;
  const RowList* rows_;
  std::span<MaybeVerdict> verdicts_;
};

MaybeVerdict JudgeText(const Relaxations& relaxations, std::string_view left, std::string_view right) {
  if (!relaxations.relaxes_text()) return Verdict::kChanged;
  if (relaxations.whitespace) std::tie(left, right) = std::pair(Trim(left), Trim(right));
  const bool is_alike = relaxations.letter_case ? EqualsIgnoringAsciiCase(left, right) : left == right;
  return is_alike && IsAscii(left) ? MaybeVerdict(Verdict::kTolerated) : std::nullopt;
}

}  // namespace

void JudgeConformed(const ColumnPair& pair, const Both<Column>& columns, const RowList& rows,
                    std::span<std::optional<Verdict>> verdicts) {
  const Type& storage = pair.common();
  const Relaxations& relaxations = pair.relaxations();
  const std::optional<Tolerance>& tolerance = storage.is_temporal() ? relaxations.time : relaxations.number;
  const QuickJudge judge(columns, rows, verdicts);
  if (storage.id == TypeId::kText) {
    judge.Run<std::string_view>([&](std::string_view a, std::string_view b) { return JudgeText(relaxations, a, b); });
  } else if (!tolerance || storage.id == TypeId::kBoolean) {
    const auto changed = [](const auto& /*left*/, const auto& /*right*/) { return MaybeVerdict(Verdict::kChanged); };
    if (storage.width == 1) judge.Run<uint8_t>(changed);
    if (storage.width == 4) judge.Run<uint32_t>(changed);
    if (storage.width == 8) judge.Run<uint64_t>(changed);
    if (storage.width == 16) judge.Run<UInt128>(changed);
  } else if (storage.id == TypeId::kFloat) {
    // A float is compared as its shortest decimal, which lies within half a unit in its last place.
    const RoughTolerance rough(*tolerance, storage.width == 8 ? 0x1p-48 : 0x1p-20);
    if (storage.width == 8) judge.Run<double>([&](double a, double b) { return rough.Judge(a, b); });
    if (storage.width == 4) judge.Run<float>([&](float a, float b) { return rough.Judge(a, b); });
  } else {
    WithScaledIntegers(storage,
                       [&]<typename Integer>(Integer /*zero*/) { judge.RunOnIntegers<Integer>(storage, *tolerance); });
  }
}

}  // namespace tieout
