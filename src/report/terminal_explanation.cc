#include "report/terminal_explanation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "report/explanation_phrases.h"
#include "report/phrases.h"

namespace tieout {

void PrintRules(const DiffResult& result, Screen& screen) {
  constexpr size_t kListedRules = 30;
  constexpr size_t kWidestName = 28;
  const Explanation& explanation = *result.explanation;
  screen.Gap();
  if (explanation.rules.empty()) return screen.Prose({{"  "}}, {"No rule explains these differences.", Ink::kBold});
  screen.Prose({{"  "}},
               {fmt::format("{}: {}", Counted(explanation.rules.size(), "rule"), FunnelPhrase(result)), Ink::kBold});

  std::vector<const Rule*> rules = RulesByStep(explanation);
  rules.resize(std::min(rules.size(), kListedRules));
  size_t name_width = 6;
  for (const Rule* rule : rules) name_width = std::clamp(WidthOf({{rule->column}}), name_width, kWidestName);
  const size_t cells_width =
      std::max<size_t>(5, CellsPhrase(explanation.rules[0].cells, explanation.rules[0].estimated).size());
  const size_t rows_width = std::max<size_t>(9, WithCommas(DifferingRows(result.rows)).size());
  const auto head = [&](const std::string& name, const std::string& cells, const std::string& rows, Ink ink) {
    return Phrase{{"  "},
                  {PadRight(Clip(MakeVisible(name), kWidestName), name_width), ink},
                  {"  " + PadLeft(cells, cells_width) + "  " + PadLeft(rows, rows_width) + "  ",
                   ink == Ink::kDim ? ink : Ink::kPlain}};
  };
  const Phrase heading = head("column", "cells", "rows left", Ink::kDim);
  const bool is_roomy = screen.width() >= WidthOf(heading) + 40;
  const Phrase indent = {{std::string(is_roomy ? WidthOf(heading) : 4, ' ')}};
  screen.Gap();
  screen.Prose(heading, {is_roomy ? "rule" : "", Ink::kDim});
  for (const Rule* rule : rules) {
    const Phrase counts = head(rule->column, CellsPhrase(rule->cells, rule->estimated),
                               rule->rows_left ? WithCommas(*rule->rows_left) : "", Ink::kBold);
    if (!is_roomy) screen.Flow(counts, {}, 0, 0);
    screen.Prose(is_roomy ? counts : indent, {RulePhrase(*rule)});
    if (rule->examples.empty()) continue;
    const Both<std::string> shown = ShowChange(rule->examples[0], 32);
    screen.Flow(indent, {{{shown[kLeft], Ink::kDim}}, {{"→ " + shown[kRight], Ink::kDim}}}, WidthOf(indent), 1);
  }
  if (rules.size() < explanation.rules.size())
    screen.Prose(
        {{"  "}},
        {fmt::format("and {} more; {} lists all", explanation.rules.size() - rules.size(), "json"_option), Ink::kDim});
  screen.Gap();
  screen.Prose({{"  "}}, {"Under these rules: " + CountsPhrase(explanation.remainder.rows), Ink::kBold});
  const SchemaResult& schema = explanation.remainder.schema;
  for (const Side side : kSides) {
    if (!schema.one_sided[side].empty())
      screen.Prose({{"  "}}, {fmt::format("still only on the {}: {}", NameOf(side), SomeOf(schema.one_sided[side]))});
  }
}

void PrintSlices(const DiffResult& result, Screen& screen) {
  const Explanation& explanation = *result.explanation;
  if (explanation.natural_key || !explanation.slices.empty() || !explanation.near_misses.empty()) screen.Gap();
  for (const NearMiss& miss : explanation.near_misses)
    screen.Prose({{"  "}, {"near", Ink::kCyan}, {"   "}}, {NearMissPhrase(miss, explanation)});
  if (explanation.natural_key) screen.Prose({{"  "}, {"key", Ink::kCyan}, {"    "}}, {NaturalKeyPhrase(result)});
  for (const Slice& slice : explanation.slices)
    screen.Prose({{"  "}, {"where", Ink::kCyan}, {"  "}}, {SlicePhrase(slice, explanation.remainder)});
}

void PrintLinesToPaste(const Explanation& explanation, Screen& screen) {
  if (explanation.settings.empty()) return;
  screen.Gap();
  const char* lead = explanation.command.empty() ? "To accept the rules, add:" : "To accept the rules, run:";
  screen.Prose({{"  "}}, {explanation.is_for_suite ? "To accept the rules, add to the check:" : lead, Ink::kDim});
  for (const std::string& line : LinesToPaste(explanation)) screen.WholeLine({"    " + line, Ink::kCyan});
}

}  // namespace tieout
