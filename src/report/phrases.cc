#include "report/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/message.h"
#include "base/text.h"
#include "base/unicode.h"
#include "options/option.h"
#include "result/explanation.h"

namespace tieout {
namespace {

constexpr size_t kKeyWidth = 48;
constexpr size_t kListedReasons = 3;

std::string Quote(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return MakeVisible(escaped);
}

std::string ShowPart(const NamedValue& value, size_t skipped, size_t width) {
  if (!value.text) return "NULL";
  // A character takes at most four bytes per column, so this is enough text. Combining marks take no column, and a long
  // run of them is cut here too.
  const std::string_view part = std::string_view(*value.text).substr(skipped, 8 * width);
  const std::string shown = Clip((skipped > 0 ? "…" : "") + (value.is_text ? Quote(part) : MakeVisible(part)), width);
  return value.is_text ? '"' + shown + '"' : shown;
}

std::string ShowParts(const PrintedRow& parts) {
  std::vector<std::string> shown;
  for (const NamedValue& part : parts) shown.push_back(part.name + "=" + ShowValue(part, kKeyWidth));
  return Join(shown, " ");
}

void AddRelaxations(const DiffResult& result, std::vector<std::string>& remarks) {
  std::map<std::string, std::pair<uint64_t, std::vector<std::string>>> absorbed;
  std::vector<std::string> respelled;
  for (const ColumnResult& column : result.columns) {
    if (column.respelled > 0) respelled.push_back(column.name + " " + WithCommas(column.respelled));
    if (!column.relaxations.any() || result.matching == Matching::kMultiset || result.matching == Matching::kSet)
      continue;
    auto& [cells, columns] = absorbed[Spell(column.relaxations.Describe(), result.spelling)];
    const uint64_t tolerated = column.tolerated - column.made_equal_by_set;
    cells += tolerated;
    if (tolerated > 0) columns.push_back(column.name + " " + WithCommas(tolerated));
  }
  for (const auto& [flags, tally] : absorbed) {
    remarks.push_back(fmt::format("{} equal only by {}{}", Counted(tally.first, "cell"), flags,
                                  tally.first > 0 ? ": " + SomeOf(tally.second) : ""));
  }
  if (!respelled.empty())
    remarks.push_back("cells equal in value but written differently: " + SomeOf(respelled) +
                      Say(result, " ({} compares them as written)",
                          "type"_option + Message::FlagsOrYaml(" COL=text", ": {COL: text}")));
}

}  // namespace

std::string VerdictWord(const DiffResult& result) {
  if (!result.equal) return "DIFFERENT";
  return DifferingRows(result.rows) == 0 ? "SAME" : "PASSED";
}

std::string MatchingPhrase(const DiffResult& result) {
  if (result.matching == Matching::kByKey) return "key: " + Join(result.key);
  if (result.matching == Matching::kByPosition) return "by position";
  return result.matching == Matching::kSet ? "distinct rows, no key" : "whole rows, no key";
}

std::string Share(uint64_t part, uint64_t whole) {
  if (part == 0 || part >= whole) return part == 0 ? "0%" : "100%";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (percent < 0.01) return "<0.01%";
  if (percent > 99.9) return ">99.9%";
  return fmt::format("{:.{}f}%", percent, percent < 10 ? 2 : 1);
}

std::string ShowValue(const NamedValue& value, size_t width) { return ShowPart(value, 0, width); }

Both<std::string> ShowChange(const Both<NamedValue>& change, size_t width) {
  const std::string left = change[kLeft].text.value_or("");
  const std::string right = change[kRight].text.value_or("");
  const auto common = static_cast<size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  size_t skipped = std::max(left.size(), right.size()) > width && common > width / 2 ? common - width / 3 : 0;
  while (skipped > 0 && (left[skipped] & 0xC0) == 0x80) --skipped;
  return {ShowPart(change[kLeft], skipped, width), ShowPart(change[kRight], skipped, width)};
}

std::string ShowKey(const Sample& sample) {
  return sample.row ? "row " + WithCommas(*sample.row) : ShowParts(sample.key);
}

std::string ShowIdentity(const Sample& sample) {
  if (sample.row || !sample.key.empty()) return ShowKey(sample);
  const std::span cells = ContextOf(sample);
  return ShowParts({cells.begin(), cells.begin() + std::min<ptrdiff_t>(std::ssize(cells), 4)});
}

std::vector<Both<NamedValue>> ChangesOf(const Sample& sample) {
  std::vector<Both<NamedValue>> changes;
  const std::optional<PrintedRow>& left = sample.sides[kLeft];
  const std::optional<PrintedRow>& right = sample.sides[kRight];
  for (size_t i = 0; left && right && changes.size() < sample.changed.size(); ++i) {
    if (left->at(i).name == sample.changed[changes.size()]) changes.push_back({left->at(i), right->at(i)});
  }
  return changes;
}

std::span<const NamedValue> ContextOf(const Sample& sample) {
  const std::optional<PrintedRow>& row = sample.sides[sample.status == Status::kAdded ? kRight : kLeft];
  if (!row) return {};
  return std::span(*row).subspan(sample.status == Status::kChanged ? sample.compared : 0);
}

std::span<const CauseResult> TellingCauses(const ColumnResult& column) {
  size_t count = 0;
  while (count < std::min(column.causes.size(), kListedReasons) && column.causes[count].cells * 50 >= column.changed)
    ++count;
  return std::span(column.causes).first(count);
}

std::span<const Frequent<Both<NamedValue>>> TellingChanges(const ColumnResult& column) {
  uint64_t explained = 0;
  for (const CauseResult& cause : TellingCauses(column)) explained += cause.cells;
  const auto is_common = [&](size_t i) {
    return column.commonest_changes[i].cells >= std::max<uint64_t>(column.changed / 20, 2);
  };
  size_t count = 0;
  while (explained < column.changed && count < std::min(column.commonest_changes.size(), kListedReasons) &&
         is_common(count))
    ++count;
  return std::span(column.commonest_changes).first(count);
}

std::string CellsPhrase(uint64_t cells, bool estimated) { return (estimated ? "about " : "") + WithCommas(cells); }

std::vector<std::string> HintLines(const CauseResult& cause, OptionSpelling spelling) {
  if (cause.hint.empty()) return {};
  std::string hint = Spell(cause.hint, spelling);
  return spelling == OptionSpelling::kSuiteKeys ? Split(hint, '\n') : std::vector{std::move(hint)};
}

std::string CausePhrase(const CauseResult& cause, const ColumnResult& column, OptionSpelling spelling) {
  std::string phrase = Spell(cause.words, spelling);
  if (cause.cells != column.changed) phrase.insert(0, WithCommas(cause.cells) + " of them: ");
  if (cause.hint.empty()) return phrase;
  if (!phrase.ends_with('?')) phrase += ';';
  if (!cause.is_partial) return phrase + " try";
  return phrase + fmt::format(" only in some rows: find them with {}, and on those try", Spell("by"_option, spelling));
}

std::vector<const ColumnResult*> ChangedColumns(const DiffResult& result) {
  std::vector<const ColumnResult*> changed;
  for (const ColumnResult& column : result.columns) {
    if (column.changed > 0) changed.push_back(&column);
  }
  std::ranges::stable_sort(changed, std::greater(), &ColumnResult::changed);
  return changed;
}

std::string AcceptedPhrase(const DiffResult& result) {
  std::vector<std::string> parts;
  for (const Status status : kStatuses) {
    const uint64_t rows = result.accepted ? result.accepted->rows[static_cast<size_t>(status)] : 0;
    if (rows > 0) parts.push_back(fmt::format("{} {}", WithCommas(rows), NameOf(status)));
  }
  return fmt::format("{} accepted ({})", Counted(result.rows.accepted, "row"), Join(parts));
}

std::vector<Acceptances::Reason> TellingReasons(const DiffResult& result) {
  constexpr size_t kListed = 8;
  if (!result.accepted) return {};
  std::vector<Acceptances::Reason> reasons = result.accepted->reasons;
  if (reasons.size() > kListed) reasons.resize(kListed);
  uint64_t others = result.rows.accepted;
  for (Acceptances::Reason& reason : reasons) {
    others -= reason.rows;
    if (reason.reason.empty()) reason.reason = "(no reason given)";
  }
  if (others > 0) reasons.push_back({.reason = "(other reasons)", .rows = others});
  return reasons;
}

std::vector<std::string> SchemaFindings(const DiffResult& result) {
  std::vector<std::string> findings;
  for (const Side side : kSides) {
    const std::vector<std::string>& names = result.schema.one_sided[side];
    if (!names.empty())
      findings.push_back(
          fmt::format("{} only on the {}: {}", Counted(names.size(), "column"), NameOf(side), SomeOf(names)));
  }
  std::vector<std::string> changes;
  changes.reserve(result.schema.type_changes.size());
  for (const SchemaResult::TypeChange& change : result.schema.type_changes) {
    changes.push_back(fmt::format("{} {} → {}", change.column, change.types[kLeft], change.types[kRight]));
  }
  if (!changes.empty()) {
    findings.push_back(
        fmt::format("{} changed: {}{}", Counted(changes.size(), "type"), SomeOf(changes),
                    result.schema.strict_types ? "" : Say(result, " (fails only with {})", "strict-types"_option)));
  }
  return findings;
}

std::vector<std::string> Remarks(const DiffResult& result) {
  std::vector<std::string> remarks;
  for (const SideResult& side : result.sides) {
    if (side.duplicate_keys > 0) {
      remarks.push_back(fmt::format(
          "{}: {} repeated, in {}, such as {}; {}", side.title, Counted(side.duplicate_keys, "key"),
          Counted(side.duplicate_key_rows, "row"), ShowParts(side.repeated_key),
          result.rows.ignored > 0 ? "those rows were ignored" : "under such keys only equal rows are paired"));
    }
    if (side.filtered > 0)
      remarks.push_back(fmt::format("{}: {} filtered out", side.title, Counted(side.filtered, "row")));
  }
  if (result.rows.settled > 0) {
    remarks.push_back(Say(result, "{} settled: different at first, but equal when {} looked again",
                          Counted(result.rows.settled, "row"), "recheck"_option));
  }
  if (result.flagged_statuses.size() < kStatuses.size()) {
    std::vector<std::string> names;
    names.reserve(result.flagged_statuses.size());
    for (const Status status : result.flagged_statuses) names.emplace_back(NameOf(status));
    remarks.push_back(
        Say(result, "{} {} flags {}", "only"_option, Join(names, ","), Counted(result.rows.flagged, "row")));
  }
  if (result.allowed > 0)
    remarks.push_back(Say(result, "{} lets {} pass; {} flagged", "allow"_option, Counted(result.allowed, "row"),
                          WithCommas(result.rows.flagged)));
  AddRelaxations(result, remarks);
  for (const Note& note : result.notes) {
    // An explanation has proven or refuted these guesses.
    const bool is_settled = result.explanation && !result.explanation->rules.empty() &&
                            Among(note.code, {"possible_rename", "names_respelled", "key_spelling", "other_spelling"});
    // A suite's reports show the warnings apart.
    if (is_settled || (IsWarning(note) && result.spelling == OptionSpelling::kSuiteKeys)) continue;
    std::string& remark = remarks.emplace_back(Spell(MessageOf(note), result.spelling));
    for (const SideResult& side : result.sides) {
      if (remark.starts_with(side.name + ": ")) remark.replace(0, side.name.size(), side.title);
    }
  }
  return remarks;
}

}  // namespace tieout
