#include "report/terminal_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/phrases.h"

namespace tieout {
namespace {

constexpr size_t kSparkWidth = 16;
constexpr size_t kProfileValueWidth = 26;

/// Draws the histogram in one line of bars, or the counts of the most frequent values if there is no histogram.
std::string Sparkline(const Description& description) {
  static constexpr std::array kLevels = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<uint64_t> counts;
  counts.reserve(kSparkWidth);
  for (const Description::Bin& bin : description.histogram) counts.push_back(bin.count);
  for (size_t i = 0; description.histogram.empty() && i < description.top.size(); ++i)
    counts.push_back(description.top[i].count);
  const uint64_t most = counts.empty() ? 1 : std::ranges::max(counts);
  std::string line;
  for (const uint64_t count : counts) line += kLevels.at((8 * count + most - 1) / most);
  return PadRight(line, kSparkWidth);
}

Phrase Figure(std::string label, std::string value) {
  return {{std::move(label) + " ", Ink::kDim}, {std::move(value)}};
}

std::vector<Phrase> Figures(const Description& description) {
  const std::string about = description.estimated ? "~" : "";
  const auto show = [&](const std::string& value) {
    return ShowValue({.name = {}, .text = value, .is_text = !description.mean && description.lengths},
                     kProfileValueWidth);
  };
  std::vector<Phrase> figures;
  if (description.mean && description.min && description.max) {
    figures.push_back({{show(*description.min)}, {" to ", Ink::kDim}, {show(*description.max)}});
    const auto median = std::ranges::find(description.quantiles, 50, &Description::Quantile::percent);
    figures.push_back(Figure("median", about + show(median->value)));
  }
  figures.push_back(Figure("distinct", about + WithCommas(description.distinct)));
  if (description.nulls > 0) figures.push_back(Figure("NULL", WithCommas(description.nulls)));
  for (size_t i = 0; !description.mean && i < std::min<size_t>(description.top.size(), 3); ++i) {
    figures.push_back({{show(description.top[i].value)},
                       {fmt::format(" ({}{})", about, WithCommas(description.top[i].count)), Ink::kDim}});
  }
  return figures;
}

void PrintPart(std::string_view label, const Description& description, Screen& screen) {
  if (description.count == 0) return;
  const Phrase head = {{fmt::format("    {:<14}", label), Ink::kDim}, {Sparkline(description), Ink::kCyan}, {"  "}};
  screen.Flow(head, Figures(description), screen.width() >= 90 ? WidthOf(head) : 6, 2, screen.width() >= 90 ? 1 : 2);
}

void PrintError(const ErrorDescription& error, Screen& screen) {
  PrintPart(error.in_seconds ? "seconds later" : "right − left", error.difference, screen);
  PrintPart("edit distance", error.edit_distance, screen);
  std::vector<Phrase> counts;
  for (const auto& [label, count] :
       {std::pair("became NULL", error.became_null), std::pair("was NULL", error.was_null),
        std::pair("true → false", error.true_to_false), std::pair("false → true", error.false_to_true)}) {
    if (count > 0) counts.push_back(Figure(label, WithCommas(count)));
  }
  if (!counts.empty()) screen.Flow({{"    "}}, counts, 4, 2);
}

}  // namespace

void PrintProfile(const Profile& profile, Screen& screen) {
  for (size_t i = 0; i < profile.columns.size(); ++i) {
    const ColumnDelta& delta = profile.by_column[i];
    screen.Gap();
    screen.Flow(
        {{"  "}, {profile.columns[i], Ink::kBold}, {"  "}},
        {{{fmt::format("{} equal, {} changed", WithCommas(delta.equal), WithCommas(delta.not_equal)), Ink::kDim}}}, 4,
        2);
    PrintPart(delta.not_equal > 0 ? "left" : "paired rows", delta.sides[kLeft], screen);
    if (delta.not_equal > 0) PrintPart("right", delta.sides[kRight], screen);
    PrintError(delta.error, screen);
    PrintPart("removed rows", profile.unpaired[kLeft].by_column[i], screen);
    PrintPart("added rows", profile.unpaired[kRight].by_column[i], screen);
  }
}

}  // namespace tieout
