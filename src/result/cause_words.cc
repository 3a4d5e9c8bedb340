#include "result/cause_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/message.h"
#include "base/quoting.h"
#include "base/text.h"

namespace tieout {
namespace {

/// Rounds `gap` up to 1 or 5 times a power of ten.
Decimal RoundUp(const Decimal& gap) {
  const int32_t magnitude = gap.digits() + gap.exponent() - 1;
  for (const int step : {1, 5}) {
    if (Decimal(step, magnitude) >= gap) return Decimal(step, magnitude);
  }
  return Decimal(1, magnitude + 1);
}

std::string TimeTolerance(const Decimal& gap) {
  if (gap > Decimal(60)) return "1d";
  if (gap > Decimal(1)) return "1m";
  const Decimal seconds = RoundUp(gap);
  if (seconds >= Decimal(1)) return "1s";
  return seconds >= Decimal(1, -3) ? seconds.TimesPowerOfTen(3).ToString() + "ms"
                                   : seconds.TimesPowerOfTen(6).ToString() + "us";
}

std::string TellShift(int32_t seconds) {
  const int minutes = std::abs(seconds) / 60;
  std::vector<std::string> parts;
  if (minutes >= 60) parts.push_back(fmt::format("{} h", minutes / 60));
  if (minutes % 60 != 0) parts.push_back(fmt::format("{} min", minutes % 60));
  return Join(parts, " ") + (seconds > 0 ? " later" : " earlier");
}

std::string TellPrecision(int32_t kept) {
  if (kept == Diagnosis::kWholeDays) return "the time of day was dropped";
  if (kept == Diagnosis::kWholeMinutes) return "cut to whole minutes";
  if (kept == 0) return "fractions of a second were lost";
  return kept <= 3 ? "precision reduced to milliseconds" : "precision reduced to microseconds";
}

/// Returns the time zone flag that would cancel the offset, or an empty string. The flag only affects a side whose
/// timestamps have no zone of their own.
std::string ZoneFlag(const ColumnPair& pair, int32_t right_later_by) {
  for (const Side side : {kRight, kLeft}) {
    const CellReader& reader = pair.reader(side);
    if (pair.names_its_zone(side) || reader.value_type().id != TypeId::kTimestamp || !reader.zone.is_utc()) continue;
    const int offset = (side == kRight ? right_later_by : -right_later_by) / 60;
    return fmt::format("{}={}{:02}:{:02}", "timezone"_option.On(side), offset < 0 ? '-' : '+', std::abs(offset) / 60,
                       std::abs(offset) % 60);
  }
  return {};
}

/// Casts the column to a decimal if needed, because floats would round a product and narrow integers would overflow.
std::string AsExactNumber(const Type& type, const std::string& name) {
  if (type.id == TypeId::kFloat) return "cast(" + name + " as decimal(30, 14))";
  return type.id == TypeId::kInteger || type.id == TypeId::kUnsigned ? "cast(" + name + " as decimal(20))" : name;
}

}  // namespace

void CauseTally::Add(const Diagnosis& diagnosis, uint64_t count) {
  cells[diagnosis.amount] += count;
  if (diagnosis.gap && (!widest_gap || *diagnosis.gap > *widest_gap)) widest_gap = diagnosis.gap;
}

CauseResult ExplainCause(Cause cause, const CauseTally& tally, const std::string& column, const ColumnPair& pair) {
  CauseResult result{.cause = cause, .cells = 0, .words = {}, .flag = {}};
  for (const auto& [amount, cells] : tally.cells) result.cells += cells;
  const int32_t commonest =
      std::ranges::max_element(tally.cells, {}, [](const auto& entry) { return entry.second; })->first;
  // A rounded value may end in zeros by chance, so the most places seen are the ones that were kept.
  const int32_t most = tally.cells.rbegin()->first;
  const std::string mostly = tally.cells.size() > 1 ? "most often " : "";
  const auto tell = [&](std::string words, std::string flag = "") {
    result.words = std::move(words);
    result.flag = std::move(flag);
    return result;
  };
  const auto ignore = [&](OptionName option) { return fmt::format("{}={}", option, ListArgument({column})); };
  const auto tolerate = [&](const std::string& amount) {
    return fmt::format("{} {}", "tolerance"_option, ShellQuoted(column + "=" + amount));
  };
  const auto set = [&](Side side, const std::string& expression) {
    // An expression works on whole cells, not on their leaves.
    return pair.reader(side).value_type().id >= TypeId::kJson
               ? ""
               : fmt::format("{} {}", "set"_option.On(side), SettingArgument(column, expression));
  };
  const auto set_both = [&](const std::string& expression) {
    return std::string(Trim(set(kLeft, expression) + " " + set(kRight, expression)));
  };
  const std::string name = QuotedColumn(column);

  switch (cause) {
    case Cause::kNullVsEmpty:
      return tell("NULL on one side, empty on the other", set_both("nullif(" + name + ", \"\")"));
    case Cause::kBecameNull: return tell("became NULL");
    case Cause::kWasNull: return tell("was NULL, now filled");
    case Cause::kWhitespace: return tell("only white space differs", ignore("ignore-whitespace"_option));
    case Cause::kCase: return tell("only letter case differs", ignore("ignore-case"_option));
    case Cause::kUnicodeForm:
      return tell("the same letters in another Unicode form", ignore("ignore-unicode-form"_option));
    case Cause::kEncoding: return tell("UTF-8 and a code page were mixed up (é became Ã©, or one byte)");
    case Cause::kLeadingZeros: {
      const std::string stripped = "regexp_replace(" + name + R"sql(, "^(-?)0+([0-9])", "$1$2"))sql";
      const auto strip = [&](Side side) {
        return pair.reader(side).stored.id == TypeId::kText ? set(side, stripped) : "";
      };
      return tell("leading zeros were lost or added", std::string(Trim(strip(kLeft) + " " + strip(kRight))));
    }
    case Cause::kFloatNoise:
      return tell("float noise in the last digits", tolerate(tally.cells.contains(4) ? "0.0001%" : "1e-12%"));
    case Cause::kRounding:
      return tell(
          most == 0 ? "rounded to whole numbers" : "rounded to " + Counted(static_cast<uint64_t>(most), "place"),
          tolerate(RoundUp(tally.widest_gap.value_or(Decimal())).ToString()));
    case Cause::kTruncation:
      if (tally.widest_gap) {
        return tell("cut off after " + Counted(static_cast<uint64_t>(most), "place"),
                    tolerate(RoundUp(*tally.widest_gap).ToString()));
      }
      // If the lengths vary, no flag is suggested: cutting all cells to the shortest would hide other changes.
      return tell(mostly + "cut off after " + Counted(static_cast<uint64_t>(commonest), "character"),
                  mostly.empty() ? set_both(fmt::format("left({}, {})", name, most)) : "");
    case Cause::kSign: return tell("the sign is flipped", set(kLeft, "-" + name));
    case Cause::kScale: {
      const std::string factor = Decimal(1, std::abs(commonest)).ToString();
      // Multiplying the smaller side is exact where dividing the larger may not be.
      const Side smaller = commonest > 0 ? kLeft : kRight;
      return tell(fmt::format("{}{} times {}", mostly, factor, commonest > 0 ? "larger" : "smaller"),
                  set(smaller, AsExactNumber(pair.reader(smaller).stored, name) + " * " + factor));
    }
    case Cause::kTimePrecision:
      return tell(TellPrecision(most), tolerate(TimeTolerance(tally.widest_gap.value_or(Decimal()))));
    case Cause::kTimeShift: return tell(mostly + TellShift(commonest) + ": a time zone?", ZoneFlag(pair, commonest));
    case Cause::kType: return tell("the values print alike but have different types");
    case Cause::kDayMonthSwap: break;
  }
  return tell("day and month are swapped");
}

}  // namespace tieout
