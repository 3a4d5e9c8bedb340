#include "report/terminal_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/explanation_phrases.h"
#include "report/phrases.h"
#include "report/terminal_explanation.h"
#include "report/terminal_profile.h"

namespace tieout {
namespace {

constexpr size_t kListedColumns = 20;
constexpr size_t kListedGroups = 10;
constexpr size_t kNameWidth = 28;
/// A person can look through fewer flagged rows than this unaided.
constexpr uint64_t kWorthExplaining = 30;

Ink InkOf(Status status) {
  return status == Status::kChanged ? Ink::kYellow : (status == Status::kRemoved ? Ink::kRed : Ink::kGreen);
}

std::string Bar(uint64_t count, uint64_t most, size_t width) {
  std::string bar;
  for (uint64_t block = 0; block * most < count * width; ++block) bar += "█";
  return bar;
}

void PrintVerdict(const DiffResult& result, Screen& screen) {
  const std::string verdict = VerdictWord(result);
  screen.Flow({{verdict, result.equal ? Ink::kSuccess : Ink::kAlarm}, {"  "}},
              {{{result.sides[kLeft].title}},
               {{"→ ", Ink::kDim}, {result.sides[kRight].title}},
               {{"(" + MatchingPhrase(result) + ")", Ink::kDim}}},
              2, 1);
  const RowCounts& rows = result.rows;
  std::vector<Phrase> counts = {{{WithCommas(rows.equal), Ink::kBold}, {" equal"}}};
  const auto add = [&](uint64_t count, std::string_view word, Ink ink) {
    if (count > 0) counts.push_back({{fmt::format("{} {}", WithCommas(count), word), ink}});
  };
  add(rows.changed, "changed", InkOf(Status::kChanged));
  add(rows.removed, "removed", InkOf(Status::kRemoved));
  add(rows.added, "added", InkOf(Status::kAdded));
  add(rows.ignored, "ignored", Ink::kDim);
  if (rows.accepted > 0) counts.push_back({{fmt::format("({} accepted)", WithCommas(rows.accepted)), Ink::kCyan}});
  screen.Flow({{"  "}}, counts, 2, 3);
}

/// Returns the lines that explain a column's changes. They are printed beside or under the column's counts.
std::vector<std::vector<Phrase>> Explanations(const ColumnResult& column, OptionSpelling spelling) {
  constexpr size_t kValueWidth = 30;
  std::vector<std::vector<Phrase>> lines;
  for (const CauseResult& cause : TellingCauses(column)) {
    std::vector<Phrase>& line = lines.emplace_back();
    for (std::string& word : Split(CausePhrase(cause, column, spelling), ' ')) line.push_back({{std::move(word)}});
    const size_t words = line.size();
    for (std::string& hint : HintLines(cause, spelling)) {
      if (line.size() > words) line.push_back({{"and"}});
      line.push_back({{std::move(hint), Ink::kCyan}});
    }
  }
  const auto times = [](const auto& frequent) {
    return Span{" (" + CellsPhrase(frequent.cells, frequent.estimated) + ")", Ink::kDim};
  };
  std::vector<Phrase> paths;
  paths.reserve(column.paths.size());
  for (const auto& path : column.paths)
    paths.push_back({{paths.empty() ? "at " : "", Ink::kDim}, {path.what}, times(path)});
  if (!paths.empty()) lines.push_back(std::move(paths));
  for (const auto& change : TellingChanges(column)) {
    const Both<std::string> shown = ShowChange(change.what, kValueWidth);
    lines.push_back({{{shown[kLeft]}}, {{"→ ", Ink::kDim}, {shown[kRight]}, times(change)}});
  }
  return lines;
}

void PrintColumns(const DiffResult& result, Screen& screen) {
  const std::vector<const ColumnResult*> changed = ChangedColumns(result);
  if (changed.empty()) return;
  const std::span listed = std::span(changed).first(std::min(changed.size(), kListedColumns));
  size_t name_width = 6;
  for (const ColumnResult* column : listed) name_width = std::clamp(WidthOf({{column->name}}), name_width, kNameWidth);
  const size_t count_width = std::max<size_t>(WithCommas(changed[0]->changed).size(), 7);
  constexpr size_t kShareWidth = 6;
  constexpr size_t kBarWidth = 6;
  const size_t table_width = 2 + name_width + 2 + count_width + 2 + kShareWidth + 2 + kBarWidth + 2;
  const bool is_roomy = screen.width() >= table_width + 40;

  screen.Gap();
  const std::string heading = fmt::format("  {}  {}", PadRight("column", name_width), PadLeft("changed", count_width));
  screen.Flow({{is_roomy ? PadRight(heading, table_width) + "likely cause" : heading, Ink::kDim}}, {}, 0, 0);
  for (const ColumnResult* column : listed) {
    Phrase head = {{"  "},
                   {PadRight(Clip(MakeVisible(column->name), kNameWidth), name_width), Ink::kBold},
                   {"  " + PadLeft(WithCommas(column->changed), count_width) + "  "},
                   {PadLeft(Share(column->changed, column->equal + column->changed), kShareWidth) + "  ", Ink::kDim},
                   {Bar(column->changed, changed[0]->changed, kBarWidth), Ink::kYellow}};
    const std::vector<std::vector<Phrase>> lines = Explanations(*column, result.spelling);
    const size_t indent = is_roomy ? table_width : 4;
    if (!is_roomy || lines.empty()) screen.Flow(std::exchange(head, {}), {}, 0, 0);
    for (const std::vector<Phrase>& line : lines) {
      head.push_back({std::string(indent - WidthOf(head), ' ')});
      screen.Flow(std::exchange(head, {}), line, indent, 1);
    }
  }
  if (listed.size() < changed.size())
    screen.Prose({{"  "}},
                 {fmt::format("and {} more; {} lists all", changed.size() - listed.size(), "json"_option), Ink::kDim});
}

void PrintBreakdown(const Breakdown& breakdown, Screen& screen) {
  std::vector<std::vector<Span>> rows = {{{"by " + Clip(breakdown.column, kNameWidth)},
                                          {"differing"},
                                          {""},
                                          {"changed"},
                                          {"removed"},
                                          {"added"},
                                          {"equal"}}};
  Breakdown::Group rest = breakdown.remainder;
  uint64_t unlisted = breakdown.unlisted;
  const auto add = [&](Span label, const Breakdown::Group& group) {
    rows.push_back({std::move(label),
                    {WithCommas(group.differing())},
                    {Share(group.differing(), group.differing() + group.equal), Ink::kDim},
                    {WithCommas(group.changed)},
                    {WithCommas(group.removed)},
                    {WithCommas(group.added)},
                    {WithCommas(group.equal)}});
  };
  for (const Breakdown::Group& group : breakdown.groups) {
    if (rows.size() <= kListedGroups) {
      add({ShowValue(group.value, kNameWidth), Ink::kBold}, group);
    } else {
      rest.Add(group);
      ++unlisted;
    }
  }
  if (unlisted > 0) add({Counted(unlisted, "other"), Ink::kDim}, rest);
  screen.Gap();
  screen.Table(rows, "lrrrrrr");
}

void PrintSample(const Sample& sample, std::string_view label, size_t key_width, Screen& screen) {
  constexpr size_t kIndent = 11;
  const Phrase head = {
      {"  "},
      {std::string(label), InkOf(sample.status)},
      {std::string(9 - label.size(), ' ')},
      {ShowKey(sample), Ink::kBold},
      {key_width == 0 ? "" : std::string(key_width + 2 - std::min(key_width, WidthOf({{ShowKey(sample)}})), ' ')}};
  const size_t indent =
      key_width > 0 && kIndent + key_width + 2 + 60 <= screen.width() ? kIndent + key_width + 2 : kIndent;
  std::vector<Phrase> cells;
  for (const Both<NamedValue>& change : ChangesOf(sample)) {
    const std::string name = Clip(change[kLeft].name, kNameWidth) + " ";
    const size_t room = screen.width() - std::min(screen.width(), 4 + WidthOf({{name}}) + 7);
    const Both<std::string> shown = ShowChange(change, std::clamp<size_t>(room / 2, 8, 44));
    cells.push_back({{name, Ink::kDim}, {shown[kLeft], Ink::kRed}, {" → ", Ink::kDim}, {shown[kRight], Ink::kGreen}});
  }
  for (const NamedValue& value : ContextOf(sample))
    cells.push_back({{Clip(value.name, kNameWidth) + " ", Ink::kDim}, {ShowValue(value, 32)}});
  screen.Flow(head, cells, indent, 2, sample.status == Status::kChanged ? 4 : (key_width == 0 ? 2 : 1));
}

/// `is_remainder` says that the samples are of a diff under rules, which an export would have to be given too.
void PrintSamples(const DiffResult& result, bool is_remainder, Screen& screen) {
  if (result.samples.empty()) return;
  size_t key_width = 0;
  for (const Sample& sample : result.samples)
    key_width = std::max(key_width, std::min(WidthOf({{ShowKey(sample)}}), screen.width() / 3));
  screen.Gap();
  for (const Sample& sample : result.samples) PrintSample(sample, NameOf(sample.status), key_width, screen);
  if (result.samples.size() < result.rows.flagged) {
    screen.Prose({{"  "}},
                 {Say(result, "and {} more; {} shows more, and {}{} writes all",
                      WithCommas(result.rows.flagged - result.samples.size()),
                      "samples"_option + Message::FlagsOrYaml(" N", ": N"),
                      "export"_option + Message::FlagsOrYaml(" FILE", ": FILE"), is_remainder ? " with the rules" : ""),
                  Ink::kDim});
  }
}

void PrintAccepted(const DiffResult& result, Screen& screen) {
  if (result.rows.accepted == 0) return;
  screen.Gap();
  screen.Prose({{"  "}}, {AcceptedPhrase(result), Ink::kCyan});
  const size_t width = WithCommas(result.rows.accepted).size();
  for (const Acceptances::Reason& reason : TellingReasons(result))
    screen.Prose({{"    " + PadLeft(WithCommas(reason.rows), width) + "  ", Ink::kBold}}, {Clip(reason.reason, 400)});
}

void PrintLikelyPairs(const std::vector<Sample>& pairs, Screen& screen) {
  if (pairs.empty()) return;
  screen.Gap();
  screen.Prose({{"  "}}, {"These removed rows are each nearest to one added row:", Ink::kDim});
  for (Sample pair : pairs) {
    // The cells that are alike follow the changes, as passthrough cells do.
    PrintedRow& left = *pair.sides[kLeft];
    for (size_t i = 0; i < pair.compared; ++i) {
      if (std::ranges::count(pair.changed, left[i].name) == 0) left.push_back(NamedValue(left[i]));
    }
    PrintSample(pair, "likely", 0, screen);
  }
}

}  // namespace

std::string TerminalReport(const DiffResult& result, TerminalStyle style) {
  Screen screen(style);
  PrintVerdict(result, screen);
  const std::vector<std::string> findings = SchemaFindings(result);
  if (!findings.empty()) screen.Gap();
  for (const std::string& finding : findings)
    screen.Prose({{"  "}, {"schema", result.schema.differs() ? Ink::kRed : Ink::kDim}, {"  "}}, {finding});
  const Explanation* const explanation = result.explanation.get();
  const DiffResult& shown = explanation != nullptr ? explanation->remainder : result;
  if (explanation != nullptr && (DifferingRows(result.rows) > 0 || !explanation->rules.empty()))
    PrintRules(result, screen);
  PrintColumns(shown, screen);
  if (explanation != nullptr) PrintSlices(result, screen);
  if (result.breakdown && !result.breakdown->groups.empty()) PrintBreakdown(*result.breakdown, screen);
  PrintSamples(shown, explanation != nullptr && !explanation->rules.empty(), screen);
  if (explanation != nullptr) {
    if (const std::string rewritten = RewrittenPhrase(*explanation); !rewritten.empty() && !shown.samples.empty())
      screen.Prose({{"  "}}, {rewritten, Ink::kDim});
    PrintLikelyPairs(explanation->likely_pairs, screen);
    PrintLinesToPaste(*explanation, screen);
  } else if (result.rows.flagged >= kWorthExplaining) {
    screen.Prose({{"  "}}, {Say(result, "{} finds the rules behind these differences, and shows what remains",
                                "explain"_option + Message::FlagsOrYaml("", ": true")),
                            Ink::kDim});
  }
  PrintAccepted(result, screen);
  if (result.profile) PrintProfile(*result.profile, screen);
  const std::vector<std::string> remarks = Remarks(result);
  if (!remarks.empty()) screen.Gap();
  for (const std::string& remark : remarks) screen.Prose({{"  "}, {"note", Ink::kDim}, {"  "}}, {remark});
  return screen.text();
}

}  // namespace tieout
