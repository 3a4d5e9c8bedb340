#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "explain/rules/proposal.h"

namespace tieout {
namespace {

using NumberPairs = std::vector<Both<Decimal>>;

/// These are four units in the last place of a float and of a double, as `Diagnose` allows.
constexpr const char* kFloatNoise = "0.00005%";
constexpr const char* kDoubleNoise = "1e-13%";

/// A number with more places than this was not rounded by anybody.
constexpr int32_t kMostPlaces = 10;

NumberPairs NumbersOf(const CellPairs& sample) {
  NumberPairs numbers;
  for (const Both<Value>& pair : sample.values()) {
    const ChangedLeaf leaf = FindChangedLeaf(sample.rules(), pair[kLeft], pair[kRight]);
    const auto is_number = [](const Value& value) {
      return value.kind() == Value::Kind::kNumber && value.number().is_finite();
    };
    if (is_number(leaf.left) && is_number(leaf.right)) numbers.push_back({leaf.left.number(), leaf.right.number()});
  }
  return numbers;
}

/// Returns the places that a side keeps. Some numbers end in zeros by chance, and a few may be errors.
int32_t PlacesOf(const NumberPairs& numbers, Side side) {
  std::vector<int32_t> places;
  for (const Both<Decimal>& pair : numbers) places.push_back(std::max(0, -pair[side].Normalized().exponent()));
  std::ranges::sort(places);
  return places[places.size() * 3 / 4];
}

std::string HalfUnit(int32_t places) { return Decimal(5, -places - 1).ToString(); }

/// Returns whether a number has a float's digits: all that its bits give, or the 6 to 9 that programs print.
bool IsFromFloat(const Decimal& number) {
  const Decimal plain = number.Normalized();
  if (plain.digits() < 6 || plain.exponent() >= 0) return false;
  return plain.digits() <= 9 || static_cast<double>(static_cast<float>(plain.ToDouble())) == plain.ToDouble();
}

bool MostHave(const NumberPairs& numbers, Side side, bool (*has)(const Decimal&)) {
  const auto found = std::ranges::count_if(numbers, [&](const Both<Decimal>& pair) { return has(pair[side]); });
  return 2 * static_cast<size_t>(found) > numbers.size();
}

void ProposeNoise(const CellPairs& sample, const NumberPairs& numbers, Proposals& proposals) {
  const std::vector covers = {Cause::kFloatNoise, Cause::kRounding, Cause::kTruncation};
  const auto add = [&](std::string words, Remedy remedy, std::vector<Cause> causes) {
    proposals.push_back(Propose(Cause::kFloatNoise, std::move(words), std::move(remedy), true));
    proposals.back().covers = std::move(causes);
  };
  const std::map<int32_t, uint64_t>& widths = sample.TallyOf(Cause::kFloatNoise).cells;
  const std::string words = "float noise in the last digits";
  if (widths.contains(8)) {
    add(words, {.tolerance = kDoubleNoise}, covers);
    // This one is for columns that take no tolerance.
    const auto largest = std::ranges::max(numbers, {}, [](const auto& pair) { return pair[kLeft].Abs(); })[kLeft];
    const int32_t places = 12 - largest.digits() - largest.exponent();
    if (places > 0) add(words, Remedy::OnBothSides(fmt::format("round(@, {})", places)), covers);
  }
  // Two short decimals that differ were not one float, however close they are.
  const auto is_narrowed = [&](Side side) { return MostHave(numbers, side, IsFromFloat); };
  if (widths.contains(4) || is_narrowed(kLeft) != is_narrowed(kRight))
    add("kept only as a 32-bit float", Remedy::OnBothSides("cast(@ AS float)"), {});
  if (widths.contains(4)) add(words, {.tolerance = kFloatNoise}, covers);
}

void ProposeRounding(const CellPairs& sample, const NumberPairs& numbers, Proposals& proposals) {
  const Side coarse = PlacesOf(numbers, kLeft) < PlacesOf(numbers, kRight) ? kLeft : kRight;
  const Side fine = Other(coarse);
  const int32_t places = PlacesOf(numbers, coarse);
  if (places >= PlacesOf(numbers, fine)) return;
  // Small numbers that all became 0 were wiped, and not rounded.
  if (std::ranges::all_of(numbers, [&](const Both<Decimal>& pair) { return pair[coarse].sign() == 0; })) return;
  const auto add = [&](Cause cause, Remedy remedy, int tier) {
    const std::string words = cause == Cause::kRounding
                                  ? TellRounding(places)
                                  : "cut off after " + Counted(static_cast<uint64_t>(places), "place");
    proposals.push_back(Propose(cause, words, std::move(remedy), true));
    Proposal& added = proposals.back();
    added.tier = tier;
    // An expression on one side absorbs exactly its cause. These others could absorb more, so they are held to it.
    if (tier == 0 && added.remedy.tolerance.empty()) return;
    // A tie that binary arithmetic rounded down is diagnosed as a truncation.
    added.covers = {Cause::kFloatNoise, Cause::kRounding, Cause::kTruncation};
    if (tier == 0) added.rounded_side = coarse;
  };
  const auto call = [&](std::string_view function) { return fmt::format("{}(@, {})", function, places); };
  // A tolerance accepts a tie that was rounded either way. Only decimals show for certain which way they went.
  const auto is_tie = [&](const Both<Decimal>& pair) {
    return (pair[kLeft] - pair[kRight]).Abs() == Decimal(5, -places - 1);
  };
  const bool shows_ties =
      sample.field(fine).declared_type().id == TypeId::kDecimal && std::ranges::count_if(numbers, is_tie) >= 12;
  if (!shows_ties) add(Cause::kRounding, {.tolerance = HalfUnit(places)}, 0);
  std::vector roundings = {call("round"), call("bround")};
  // DuckDB and NumPy round a float by scaling it in binary, which sends some ties the other way.
  const std::string scale = Decimal(1, places).ToFullString();
  for (const char* function : {"round", "bround"})
    roundings.push_back(fmt::format("{0}(cast(@ AS double) * {1}) / {1}", function, scale));
  std::multimap<size_t, Remedy, std::greater<>> by_absorbed;
  for (const std::string& rounding : roundings)
    by_absorbed.emplace(sample.Absorbed(Remedy::OnSide(fine, rounding)).size(), Remedy::OnSide(fine, rounding));
  add(Cause::kRounding, by_absorbed.begin()->second, 0);
  if (shows_ties) add(Cause::kRounding, {.tolerance = HalfUnit(places)}, 0);
  const std::string toward_zero = fmt::format("if(@ < 0, {}, {})", call("ceil"), call("floor"));
  add(Cause::kTruncation, Remedy::OnSide(fine, toward_zero), 0);
  add(Cause::kTruncation, Remedy::OnSide(fine, call("floor")), 0);
  add(Cause::kRounding, Remedy::OnBothSides(call("round")), 1);
  add(Cause::kTruncation, Remedy::OnBothSides(toward_zero), 1);
}

/// Returns `@` in a form whose arithmetic is likeliest to give the other side's values.
std::string OperandOf(const CellPairs& sample, Side side) {
  const Type& type = sample.field(side).type;
  return type.id == TypeId::kFloat ? "@" : AsExactNumber(type);
}

void ProposeOffset(const CellPairs& sample, const NumberPairs& numbers, Proposals& proposals) {
  std::map<Decimal, size_t> gaps;
  for (const Both<Decimal>& pair : numbers)
    ++gaps[(pair[kRight] - pair[kLeft]).Rounded(8, Rounding::kHalfEven).Normalized()];
  const auto [gap, count] = ByCount(gaps)[0];
  if (gap.sign() == 0 || !sample.MayBeMost(count)) return;
  const std::string amount = gap.Abs().ToFullString();
  for (const char* tolerance : {"", kDoubleNoise}) {
    for (const Side side : kSides) {
      const char sign = (gap.sign() > 0) == (side == kLeft) ? '+' : '-';
      proposals.push_back(
          {.cause = "offset",
           .words = fmt::format("{} {}", amount, gap.sign() > 0 ? "more" : "less"),
           .remedy = Remedy::OnSide(side, fmt::format("{} {} {}", OperandOf(sample, side), sign, amount))
                         .Then({.tolerance = tolerance}),
           .shows_values = true,
           .tier = *tolerance == '\0' ? 0 : 1});
    }
  }
}

/// Says that one side, multiplied or divided by a constant and perhaps rounded, is the other.
struct Scaling {
  Side side = kLeft;
  bool divides = false;
  Decimal factor = Decimal(1);
  /// These are the places that the other side keeps.
  int32_t places = 0;
};

/// Finds the constant with the fewest digits that fits as many pairs as any does.
std::optional<Scaling> FitScaling(const NumberPairs& numbers, Side side, bool divides) {
  std::vector<Both<double>> pairs;
  for (const Both<Decimal>& pair : numbers) {
    if (pair[kLeft].sign() * pair[kRight].sign() != 0)
      pairs.push_back({pair[side].ToDouble(), pair[Other(side)].ToDouble()});
  }
  if (pairs.size() < kLeastAbsorbed) return std::nullopt;
  // The largest numbers show the ratio with the least rounding.
  std::ranges::sort(pairs, std::greater(), [](const Both<double>& pair) { return std::abs(pair[0]); });
  std::vector<double> ratios;
  for (const auto& [from, to] : std::span(pairs).first(std::max(pairs.size() / 4, std::min<size_t>(pairs.size(), 9))))
    ratios.push_back(divides ? from / to : to / from);
  std::ranges::sort(ratios);
  Scaling best{.side = side, .divides = divides, .places = PlacesOf(numbers, Other(side))};
  const double half_unit = best.places > kMostPlaces ? 0 : std::pow(10, -best.places) / 2;
  size_t most_fits = 0;
  for (int digits = 1; digits <= 10; ++digits) {
    const std::optional<Decimal> factor = Decimal::Parse(fmt::format("{:.{}e}", ratios[ratios.size() / 2], digits - 1));
    if (!factor || !factor->is_finite()) return std::nullopt;
    const double multiplier = divides ? 1 / factor->ToDouble() : factor->ToDouble();
    const auto fits = static_cast<size_t>(std::ranges::count_if(pairs, [&](const Both<double>& pair) {
      return std::abs(pair[0] * multiplier - pair[1]) <= half_unit + 1e-14 * std::abs(pair[1]);
    }));
    if (fits <= most_fits) continue;
    most_fits = fits;
    best.factor = factor->Normalized();
  }
  const bool is_sound = best.factor != Decimal(1) && (!divides || best.factor.Abs() > Decimal(1));
  return is_sound && 2 * most_fits > pairs.size() ? std::optional(best) : std::nullopt;
}

Proposal ProposeScaling(const CellPairs& sample, const Scaling& scaling) {
  if (scaling.factor == Decimal(-1))
    return Propose(Cause::kSign, "the sign is flipped", Remedy::OnSide(scaling.side, "-@"), false);
  const bool is_scale = scaling.factor.sign() > 0 && scaling.factor.coefficient() == 1;
  const bool right_is_product = scaling.divides == (scaling.side == kRight);
  const std::string factor = scaling.factor.ToFullString();
  return {.cause = is_scale ? "scale" : "factor",
          .words = fmt::format("{} by {}", right_is_product ? "multiplied" : "divided", factor),
          .remedy = Remedy::OnSide(scaling.side, fmt::format("{} {} {}", OperandOf(sample, scaling.side),
                                                             scaling.divides ? '/' : '*', factor))};
}

void ProposeFactors(const CellPairs& sample, const NumberPairs& numbers, Proposals& proposals) {
  std::vector<Scaling> scalings;
  for (const bool divides : {false, true}) {
    for (const Side side : kSides) {
      if (const std::optional<Scaling> scaling = FitScaling(numbers, side, divides)) scalings.push_back(*scaling);
    }
  }
  std::ranges::stable_sort(
      scalings, {}, [](const Scaling& one) { return std::pair(one.factor.digits(), one.factor.Abs() < Decimal(1)); });
  for (const Scaling& scaling : scalings) proposals.push_back(ProposeScaling(sample, scaling));
  for (const Scaling& scaling : scalings) {
    proposals.push_back(ProposeScaling(sample, scaling));
    proposals.back().remedy.tolerance = kDoubleNoise;
    proposals.back().tier = 1;
  }
  // The side with the fewer significant digits is the rounded one. The other side's rounding is the tighter.
  const auto step_of = [&](const Scaling& one) {
    const double factor = std::abs(one.factor.ToDouble());
    const double to_left = one.side == kRight ? 1 : (one.divides ? factor : 1 / factor);
    return std::pair(one.factor.digits(), std::pow(10, -one.places) * to_left);
  };
  std::ranges::stable_sort(scalings, {}, step_of);
  int tier = 2;
  for (const Scaling& scaling : scalings) {
    if (scaling.places > kMostPlaces) continue;
    Proposal proposal = ProposeScaling(sample, scaling);
    proposal.words += ", and " + TellRounding(scaling.places);
    proposal.loses_information = true;
    proposal.tier = tier++;
    const Remedy scaled = proposal.remedy;
    for (const Remedy& rounding : {Remedy{.tolerance = HalfUnit(scaling.places)},
                                   Remedy::OnSide(scaling.side, fmt::format("round(@, {})", scaling.places))}) {
      proposal.remedy = scaled.Then(rounding);
      proposals.push_back(proposal);
    }
  }
}

}  // namespace

void ProposeForNumbers(const CellPairs& sample, Proposals& proposals) {
  const NumberPairs numbers = NumbersOf(sample);
  if (!sample.MayBeMost(numbers.size())) return;
  const bool is_noisy = 2 * sample.CountOf(Cause::kFloatNoise) > sample.size();
  if (!is_noisy) ProposeRounding(sample, numbers, proposals);
  ProposeNoise(sample, numbers, proposals);
  ProposeOffset(sample, numbers, proposals);
  ProposeFactors(sample, numbers, proposals);
}

}  // namespace tieout
