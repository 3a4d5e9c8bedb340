#include "result/cause_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/message.h"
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

}  // namespace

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

std::string TellRounding(int32_t places) {
  return places == 0 ? "rounded to whole numbers" : "rounded to " + Counted(static_cast<uint64_t>(places), "place");
}

bool TakesZone(const ColumnPair& pair, Side side) {
  const CellReader& reader = pair.reader(side);
  return !pair.names_its_zone(side) && reader.value_type().id == TypeId::kTimestamp && reader.zone.is_utc();
}

Remedy ZoneRemedy(Side side, int32_t right_later_by) {
  const int offset = (side == kRight ? right_later_by : -right_later_by) / 60;
  Remedy remedy;
  remedy.zones[side] =
      fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', std::abs(offset) / 60, std::abs(offset) % 60);
  return remedy;
}

std::string AsExactNumber(const Type& type) {
  if (type.id == TypeId::kFloat) return "cast(@ as decimal(30, 14))";
  return type.id == TypeId::kInteger || type.id == TypeId::kUnsigned ? "cast(@ as decimal(20))" : "@";
}

void CauseTally::Add(const Diagnosis& diagnosis, uint64_t count) {
  cells[diagnosis.amount] += count;
  if (diagnosis.is_reversed) reversed += count;
  if (diagnosis.gap && (!widest_gap || *diagnosis.gap > *widest_gap)) widest_gap = diagnosis.gap;
}

CauseResult ExplainCause(Cause cause, const CauseTally& tally, const std::string& column, const ColumnPair& pair) {
  CauseResult result{.cause = cause, .cells = 0, .words = {}, .remedy = {}, .hint = {}, .reversed = tally.reversed};
  for (const auto& [amount, cells] : tally.cells) result.cells += cells;
  const int32_t commonest =
      std::ranges::max_element(tally.cells, {}, [](const auto& entry) { return entry.second; })->first;
  // A rounded value may end in zeros by chance, so the most places seen are the ones that were kept.
  const int32_t most = tally.cells.rbegin()->first;
  const std::string mostly = tally.cells.size() > 1 ? "most often " : "";
  const auto tell = [&](Message words, Remedy remedy = {}) {
    // An expression works on whole cells, not on their leaves.
    for (const Side side : kSides) {
      if (pair.reader(side).value_type().id >= TypeId::kJson) remedy.expressions[side].clear();
    }
    result.words = std::move(words);
    result.hint = HintOf(remedy.SettingsFor({column, column}), "\n");
    result.remedy = std::move(remedy);
    return result;
  };

  switch (cause) {
    case Cause::kNullVsEmpty:
      return tell("NULL on one side, empty on the other", Remedy::OnBothSides(R"(nullif(@, ""))"));
    case Cause::kBecameNull: return tell("became NULL");
    case Cause::kWasNull: return tell("was NULL, now filled");
    case Cause::kWhitespace: return tell("only white space differs", {.relaxations = {"ignore-whitespace"_option}});
    case Cause::kCase: return tell("only letter case differs", {.relaxations = {"ignore-case"_option}});
    case Cause::kUnicodeForm:
      return tell("the same letters in another Unicode form", {.relaxations = {"ignore-unicode-form"_option}});
    case Cause::kEncoding: return tell("UTF-8 and a code page were mixed up (é became Ã©, or one byte)");
    case Cause::kLeadingZeros: {
      const auto strip = [&](Side side) { return pair.reader(side).stored.id == TypeId::kText ? kWithoutZeros : ""; };
      return tell("leading zeros were lost or added", {.expressions = {strip(kLeft), strip(kRight)}});
    }
    case Cause::kFloatNoise:
      return tell("float noise in the last digits", {.tolerance = tally.cells.contains(4) ? "0.0001%" : "1e-12%"});
    case Cause::kRounding:
      return tell(TellRounding(most), {.tolerance = RoundUp(tally.widest_gap.value_or(Decimal())).ToString()});
    case Cause::kTruncation:
      if (tally.widest_gap) {
        return tell("cut off after " + Counted(static_cast<uint64_t>(most), "place"),
                    {.tolerance = RoundUp(*tally.widest_gap).ToString()});
      }
      // If the lengths vary, no flag is suggested: cutting all cells to the shortest would hide other changes.
      return tell(mostly + "cut off after " + Counted(static_cast<uint64_t>(commonest), "character"),
                  Remedy::OnBothSides(mostly.empty() ? fmt::format("left(@, {})", most) : ""));
    case Cause::kSign: return tell("the sign is flipped", Remedy::OnSide(kLeft, "-@"));
    case Cause::kScale: {
      const std::string factor = Decimal(1, std::abs(commonest)).ToString();
      // Multiplying the smaller side is exact where dividing the larger may not be.
      const Side smaller = commonest > 0 ? kLeft : kRight;
      return tell(fmt::format("{}{} times {}", mostly, factor, commonest > 0 ? "larger" : "smaller"),
                  Remedy::OnSide(smaller, AsExactNumber(pair.reader(smaller).stored) + " * " + factor));
    }
    case Cause::kTimePrecision:
      return tell(TellPrecision(most), {.tolerance = TimeTolerance(tally.widest_gap.value_or(Decimal()))});
    case Cause::kTimeShift: {
      // No fixed offset fits a zone that has daylight saving time.
      const auto cells_at = [&](int32_t shift) { return tally.cells.contains(shift) ? tally.cells.at(shift) : 0; };
      if (10 * std::max(cells_at(commonest - 3600), cells_at(commonest + 3600)) >= result.cells + 10)
        return tell(Message::Format("{}{}: a zone with daylight saving? {} names it", mostly, TellShift(commonest),
                                    "explain"_option));
      const Side side = TakesZone(pair, kRight) ? kRight : kLeft;
      return tell(mostly + TellShift(commonest) + ": a time zone?",
                  TakesZone(pair, side) ? ZoneRemedy(side, commonest) : Remedy());
    }
    case Cause::kType: return tell("the values print alike but have different types");
    case Cause::kDayMonthSwap: break;
  }
  return tell("day and month are swapped");
}

}  // namespace tieout
