#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "explain/rules/proposal.h"
#include "values/calendar.h"

namespace tieout {
namespace {

using TimePairs = std::vector<Both<Decimal>>;

constexpr int64_t kQuarterHour = 900;
constexpr int64_t kWidestShift = int64_t{14} * 3600;

struct TimeUnit {
  std::string_view name;
  Decimal seconds;
  /// This is the amount of a `Diagnosis`.
  int32_t kept;
};

const std::array<TimeUnit, 5>& TimeUnits() {
  static const std::array<TimeUnit, 5> kUnits = {{{"DAY", Decimal(kSecondsPerDay), Diagnosis::kWholeDays},
                                                  {"MINUTE", Decimal(60), Diagnosis::kWholeMinutes},
                                                  {"SECOND", Decimal(1), 0},
                                                  {"MILLISECOND", Decimal(1, -3), 3},
                                                  {"MICROSECOND", Decimal(1, -6), 6}}};
  return kUnits;
}

bool IsMultiple(const Decimal& seconds, const Decimal& unit) {
  return Decimal::Divide(seconds, unit, 0, Rounding::kFloor) * unit == seconds;
}

/// Returns a positive length of time in its largest whole unit, as in "5 HOURS".
std::string IntervalWords(const Decimal& seconds) {
  for (const auto& [name, unit] : {std::pair("DAY", 86'400), std::pair("HOUR", 3600), std::pair("MINUTE", 60)}) {
    if (!IsMultiple(seconds, Decimal(unit))) continue;
    const Decimal count = Decimal::Divide(seconds, Decimal(unit), 0, Rounding::kFloor);
    return fmt::format("{} {}{}", count.ToString(), name, count == Decimal(1) ? "" : "S");
  }
  return seconds.Normalized().ToFullString() + " SECONDS";
}

/// Returns the remedy that moves one side to the other, when the right is later by `gap`.
Remedy Moving(Side side, const Decimal& gap) {
  return Remedy::OnSide(
      side, fmt::format("@ {} INTERVAL {}", (gap.sign() > 0) == (side == kLeft) ? '+' : '-', IntervalWords(gap.Abs())));
}

Proposals ProposeLostPrecision(const TimePairs& times) {
  const auto finest_unit = [&](Side side) {
    return std::ranges::find_if(TimeUnits(), [&](const TimeUnit& unit) {
      const auto fits =
          std::ranges::count_if(times, [&](const auto& pair) { return IsMultiple(pair[side], unit.seconds); });
      return 4 * static_cast<size_t>(fits) >= 3 * times.size();
    });
  };
  if (finest_unit(kLeft) == finest_unit(kRight)) return {};
  const Side fine = finest_unit(kLeft) > finest_unit(kRight) ? kLeft : kRight;
  const TimeUnit& unit = *finest_unit(Other(fine));
  Proposals proposals;
  const auto add = [&](const std::string& words, Remedy remedy, int tier) {
    proposals.push_back(Propose(Cause::kTimePrecision, words, std::move(remedy), true));
    proposals.back().tier = tier;
    if (tier > 0) proposals.back().covers = {Cause::kTimePrecision};
  };
  const std::string cut = fmt::format(R"(date_trunc("{}", @))", unit.name);
  const Decimal half = unit.seconds * Decimal(5, -1);
  add(TellPrecision(unit.kept), Remedy::OnSide(fine, cut), 0);
  const std::string rounded = fmt::format("rounded to the nearest {}", AsciiLower(unit.name));
  if (unit.kept < 6) add(rounded, Moving(fine, fine == kLeft ? half : -half).Then(Remedy::OnSide(fine, cut)), 0);
  add(TellPrecision(unit.kept), Remedy::OnBothSides(cut), 1);
  // These are for times of day, durations and nested values, which no expression cuts.
  add(rounded, {.tolerance = half.Normalized().ToFullString() + "s"}, 2);
  add(TellPrecision(unit.kept), {.tolerance = unit.seconds.ToFullString() + "s"}, 2);
  return proposals;
}

struct ZoneFit {
  std::string name;
  /// This side has the zone's local times, and the other has UTC.
  Side local = kRight;
  size_t fits = 0;
};

/// Finds the zone with daylight saving time whose offsets fit the most pairs. Many zones share their rules, so the
/// best-known one of each kind is tried first.
ZoneFit FitZone(const TimePairs& times) {
  std::vector<std::string> names = Split(
      "Europe/Berlin Europe/London Europe/Athens America/New_York America/Chicago America/Denver America/Los_Angeles "
      "America/Halifax America/Anchorage America/Sao_Paulo Australia/Sydney Australia/Adelaide Pacific/Auckland",
      ' ');
  std::ranges::move(TimeZone::Names(), std::back_inserter(names));
  ZoneFit best;
  for (const std::string& name : names) {
    const TimeZone zone = TimeZone::Named(name);
    const auto offset_at = [&](const Decimal& instant) { return zone.ToLocal(instant) - instant; };
    const auto has_seasons = [&](const Both<Decimal>& pair) {
      return offset_at(pair[kLeft]) != offset_at(pair[kLeft] + Decimal(Int128{182} * kSecondsPerDay));
    };
    if (std::ranges::none_of(std::span(times).first(std::min<size_t>(times.size(), 8)), has_seasons)) continue;
    for (const Side local : {kRight, kLeft}) {
      size_t misses = 0;
      for (size_t row = 0; row < times.size() && misses + std::max(best.fits, times.size() / 2) < times.size(); ++row)
        misses += static_cast<size_t>((zone.ToLocal(times[row][Other(local)]) - times[row][local]).Abs() > Decimal(60));
      if (misses + std::max(best.fits, times.size() / 2) < times.size())
        best = {.name = name, .local = local, .fits = times.size() - misses};
    }
  }
  return best;
}

Proposals ProposeShifts(const CellPairs& sample, const TimePairs& times) {
  std::map<int64_t, size_t> shifts;
  for (const Both<Decimal>& pair : times) {
    const double gap = (pair[kRight] - pair[kLeft]).ToDouble();
    const double shift = std::round(gap / kQuarterHour) * kQuarterHour;
    if (shift != 0 && std::abs(shift) <= kWidestShift && std::abs(gap - shift) <= 60)
      ++shifts[static_cast<int64_t>(shift)];
  }
  const auto ranked = ByCount(shifts);
  if (ranked.empty() || !sample.MayBeMost(ranked[0].second + (ranked.size() > 1 ? ranked[1].second : 0))) return {};
  const auto shift = static_cast<int32_t>(ranked[0].first);
  Proposals fixed;
  const std::string words = TellShift(shift);
  for (const Side side : {kRight, kLeft}) {
    if (TakesZone(sample.rules(), side))
      fixed.push_back(Propose(Cause::kTimeShift, words, ZoneRemedy(side, shift), false));
  }
  for (const Side side : kSides)
    fixed.push_back(Propose(Cause::kTimeShift, words, Moving(side, Decimal(shift)), false));

  const ZoneFit zone = FitZone(times);
  if (zone.name.empty()) return fixed;
  Proposals seasonal;
  const std::string named =
      fmt::format("the {} side is in {} time, or in a zone like it", NameOf(zone.local), zone.name);
  if (TakesZone(sample.rules(), zone.local)) {
    seasonal.push_back(Propose(Cause::kTimeShift, named, {}, false));
    seasonal.back().remedy.zones[zone.local] = zone.name;
    // A local time in the hour that repeats is read as the earlier one. The next proposal has no such gap.
    seasonal.back().clears = Cause::kTimeShift;
  }
  seasonal.push_back(
      Propose(Cause::kTimeShift, named,
              Remedy::OnSide(Other(zone.local), fmt::format(R"(from_utc_timestamp(@, "{}"))", zone.name)), false));
  fixed.insert(zone.fits > ranked[0].second ? fixed.begin() : fixed.end(), seasonal.begin(), seasonal.end());
  return fixed;
}

/// Adds the shifts again for a column in which dates such as 9999-12-31 stayed as they were.
void ProposeSparingPlaceholders(const Proposals& shifts, Proposals& proposals) {
  const auto moves = [](const Proposal& shift) { return shift.remedy.expressions != Both<std::string>(); };
  const auto first = std::ranges::find_if(shifts, moves);
  if (first == shifts.end()) return;
  Proposal& sparing = proposals.emplace_back(*first);
  sparing.words = "apart from placeholder dates, " + sparing.words;
  for (std::string& expression : sparing.remedy.expressions) {
    if (!expression.empty()) expression = fmt::format("if(year(@) BETWEEN 1901 AND 2998, {}, @)", expression);
  }
}

void ProposeTimeOffset(const TimePairs& times, Proposals& proposals) {
  std::map<Decimal, size_t> gaps;
  for (const Both<Decimal>& pair : times) ++gaps[pair[kRight] - pair[kLeft]];
  const auto [gap, count] = ByCount(gaps)[0];
  if (2 * count <= times.size() || (gap.Abs() <= Decimal(kWidestShift) && IsMultiple(gap, Decimal(kQuarterHour))))
    return;
  for (const Side side : kSides) {
    proposals.push_back({.cause = "offset",
                         .words = AsciiLower(IntervalWords(gap.Abs())) + (gap.sign() > 0 ? " later" : " earlier"),
                         .remedy = Moving(side, gap),
                         .shows_values = true});
  }
}

void ProposeSwap(const CellPairs& sample, Proposals& proposals) {
  if (sample.CountOf(Cause::kDayMonthSwap) == 0) return;
  const std::string swapped = "make_date(year(@), day(@), month(@))";
  for (const Side side : {kRight, kLeft}) {
    const bool is_date = sample.rules().reader(side).value_type().id == TypeId::kDate;
    proposals.push_back(ProposeHint(sample, Cause::kDayMonthSwap, false));
    proposals.back().remedy = Remedy::OnSide(
        side, is_date ? fmt::format("if(day(@) <= 12, {}, @)", swapped)
                      : fmt::format("timestampadd(DAY, if(day(@) <= 12, datediff({}, @), 0), @)", swapped));
  }
}

}  // namespace

void ProposeForTimes(const CellPairs& sample, Proposals& proposals) {
  TimePairs times;
  for (const Both<Value>& pair : sample.values()) {
    const ChangedLeaf leaf = FindChangedLeaf(sample.rules(), pair[kLeft], pair[kRight]);
    if (leaf.left.is_temporal() && leaf.left.kind() == leaf.right.kind() && leaf.left.number().is_finite() &&
        leaf.right.number().is_finite())
      times.push_back({leaf.left.number(), leaf.right.number()});
  }
  if (!sample.MayBeMost(times.size())) return;
  const Proposals cuts = ProposeLostPrecision(times);
  const Proposals shifts = ProposeShifts(sample, times);
  std::ranges::copy(shifts, std::back_inserter(proposals));
  std::ranges::copy(cuts, std::back_inserter(proposals));
  ProposeSparingPlaceholders(shifts, proposals);
  ProposeTimeOffset(times, proposals);
  ProposeSwap(sample, proposals);
  for (const Proposal& shift : shifts) {
    for (const Proposal& cut : cuts) {
      if (cut.tier > 0) continue;
      proposals.push_back(
          Propose(Cause::kTimeShift, shift.words + ", and " + cut.words, shift.remedy.Then(cut.remedy), true));
      proposals.back().tier = 1;
      proposals.back().clears = shift.clears;
    }
  }
}

}  // namespace tieout
