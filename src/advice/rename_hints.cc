#include "advice/rename_hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/message.h"
#include "base/names.h"
#include "base/text.h"
#include "result/remedy.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

/// This limit is needed because each left-only column is compared with each right-only one.
constexpr size_t kMostColumnsToPair = 200;

struct UnpairedColumn {
  std::string name;
  std::string plain_name;
  int field = 0;
  CellReader reader;
  std::set<uint64_t> values;
  /// This is set on the left: for each right column, the number of values that both have.
  std::vector<size_t> shared = {};
};

std::vector<UnpairedColumn> UnpairedColumnsOf(const ColumnRoles& roles, Side side) {
  std::vector<UnpairedColumn> unpaired;
  const std::vector<ColumnMapping::Entry>& entries = roles.mapping().entries();
  for (size_t entry = 0; entry < entries.size() && unpaired.size() < kMostColumnsToPair; ++entry) {
    const std::optional<int> field = entries[entry].fields[side];
    if (!field || entries[entry].is_shared() || !roles.counts(entry)) continue;
    unpaired.push_back({.name = entries[entry].name,
                        .plain_name = LooseName(entries[entry].name),
                        .field = *field,
                        .reader = roles.ReaderAlone(entry, side),
                        .values = {}});
  }
  return unpaired;
}

void SampleValues(Source& source, std::vector<UnpairedColumn>& unpaired) {
  std::vector<int> fields(unpaired.size());
  std::ranges::transform(unpaired, fields.begin(), &UnpairedColumn::field);
  std::string canonical;
  for (const SourceBatch& batch : ReadHead(source, fields, kRenameHintRows)) {
    for (size_t i = 0; i < unpaired.size(); ++i) {
      for (size_t row = 0; row < batch.rows; ++row) {
        if (batch.columns[i].IsNull(row)) continue;
        canonical.clear();
        unpaired[i].reader.Read(batch.columns[i], row).AppendCanonical(canonical);
        unpaired[i].values.insert(HashBytes(canonical, 0));
      }
    }
  }
}

void CountSharedValues(Both<std::vector<UnpairedColumn>>& unpaired) {
  std::unordered_map<uint64_t, std::vector<size_t>> right_columns_with;
  for (size_t right = 0; right < unpaired[kRight].size(); ++right) {
    for (const uint64_t value : unpaired[kRight][right].values) right_columns_with[value].push_back(right);
  }
  for (UnpairedColumn& left : unpaired[kLeft]) {
    left.shared.resize(unpaired[kRight].size());
    for (const uint64_t value : left.values) {
      const auto found = right_columns_with.find(value);
      if (found == right_columns_with.end()) continue;
      for (const size_t right : found->second) ++left.shared[right];
    }
  }
}

/// Scores how alike two columns are, from 0 to 2. Either the values or the names alone can reach the threshold of 0.5.
double Resemblance(const UnpairedColumn& left, const UnpairedColumn& right, size_t shared_values) {
  const auto most_values = static_cast<double>(std::max<size_t>({left.values.size(), right.values.size(), 1}));
  const auto& [shorter, longer] =
      std::minmax(left.plain_name, right.plain_name, [](const auto& a, const auto& b) { return a.size() < b.size(); });
  double of_names = 1 - 1.5 * static_cast<double>(EditDistance(shorter, longer)) /
                            static_cast<double>(std::max<size_t>(longer.size(), 1));
  if (shorter.size() >= 3 && longer.find(shorter) != std::string::npos) of_names = std::max(of_names, 0.5);
  return static_cast<double>(shared_values) / most_values + (of_names >= 0.5 ? of_names : 0);
}

}  // namespace

std::vector<RenameGuess> GuessRenames(const ColumnRoles& roles, const Both<Source*>& sources) {
  Both<std::vector<UnpairedColumn>> unpaired = {UnpairedColumnsOf(roles, kLeft), UnpairedColumnsOf(roles, kRight)};
  if (unpaired[kLeft].empty() || unpaired[kRight].empty()) return {};
  for (const Side side : kSides) SampleValues(*sources[side], unpaired[side]);
  CountSharedValues(unpaired);

  struct Guess {
    double resemblance;
    const UnpairedColumn* left;
    const UnpairedColumn* right;
    size_t shared;
  };
  std::vector<Guess> guesses;
  for (const UnpairedColumn& left : unpaired[kLeft]) {
    for (size_t i = 0; i < unpaired[kRight].size(); ++i) {
      const UnpairedColumn& right = unpaired[kRight][i];
      const double resemblance = Resemblance(left, right, left.shared[i]);
      if (resemblance >= 0.5)
        guesses.push_back({.resemblance = resemblance, .left = &left, .right = &right, .shared = left.shared[i]});
    }
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::resemblance);
  std::set<const UnpairedColumn*> taken;
  std::vector<RenameGuess> renames;
  for (const Guess& guess : guesses) {
    if (taken.contains(guess.left) || taken.contains(guess.right)) continue;
    taken.insert({guess.left, guess.right});
    // Unrelated flags and codes share their few values too.
    const size_t values = std::max<size_t>({guess.left->values.size(), guess.right->values.size(), 5});
    renames.push_back({.names = {guess.left->name, guess.right->name}, .shares_values = 2 * guess.shared > values});
  }
  return renames;
}

std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources) {
  std::vector<Note> notes;
  std::vector<std::string> respelled;
  const auto is_respelled = [](const RenameGuess& guess) {
    return LooseName(guess.names[kLeft]) == LooseName(guess.names[kRight]);
  };
  const std::vector<RenameGuess> guesses = GuessRenames(roles, sources);
  const bool has_several = std::ranges::count_if(guesses, is_respelled) > 1;
  for (const RenameGuess& guess : guesses) {
    const auto& [left, right] = guess.names;
    if (is_respelled(guess)) respelled.push_back(fmt::format("\"{}\" with \"{}\"", left, right));
    if (is_respelled(guess) && has_several) continue;
    notes.push_back(
        MakeNote("possible_rename", Message::Format("\"{}\" may have been renamed \"{}\"; to compare them, add {}",
                                                    left, right, HintOf({{"rename"_option, {left, right}}}))));
  }
  if (respelled.empty()) return notes;
  notes.insert(notes.begin(),
               MakeNote("names_respelled",
                        Message::Format("{} would pair {}", "match-names"_option + Message::FlagsOrYaml("", ": true"),
                                        SomeOf(respelled, 3))));
  return notes;
}

}  // namespace tieout
