#include "advice/rename_hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/message.h"
#include "base/quoting.h"
#include "base/text.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

/// This limit is needed because each left-only column is compared with each right-only one.
constexpr size_t kMostColumnsToPair = 200;

struct UnpairedColumn {
  std::string name;
  /// The name in lower case, with only its letters and digits.
  std::string plain_name;
  int field = 0;
  CellReader reader;
  std::set<uint64_t> values;
};

std::vector<UnpairedColumn> UnpairedColumnsOf(const ColumnRoles& roles, Side side) {
  std::vector<UnpairedColumn> unpaired;
  const std::vector<ColumnMapping::Entry>& entries = roles.mapping().entries();
  for (size_t entry = 0; entry < entries.size() && unpaired.size() < kMostColumnsToPair; ++entry) {
    const std::optional<int> field = entries[entry].fields[side];
    if (!field || entries[entry].is_shared() || !roles.counts(entry)) continue;
    std::string plain = AsciiLower(entries[entry].name);
    std::erase_if(plain, [](char c) { return c == '_' || c == ' ' || c == '-' || c == '.'; });
    unpaired.push_back({.name = entries[entry].name,
                        .plain_name = plain,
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

/// Scores how alike two columns are, from 0 to 2. Either the values or the names alone can reach the threshold of 0.5.
double Resemblance(const UnpairedColumn& left, const UnpairedColumn& right) {
  std::vector<uint64_t> shared;
  std::ranges::set_intersection(left.values, right.values, std::back_inserter(shared));
  const auto most_values = static_cast<double>(std::max<size_t>({left.values.size(), right.values.size(), 1}));
  const auto& [shorter, longer] =
      std::minmax(left.plain_name, right.plain_name, [](const auto& a, const auto& b) { return a.size() < b.size(); });
  double of_names = 1 - 1.5 * static_cast<double>(EditDistance(shorter, longer)) /
                            static_cast<double>(std::max<size_t>(longer.size(), 1));
  if (shorter.size() >= 3 && longer.find(shorter) != std::string::npos) of_names = std::max(of_names, 0.5);
  return static_cast<double>(shared.size()) / most_values + (of_names >= 0.5 ? of_names : 0);
}

}  // namespace

std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources) {
  Both<std::vector<UnpairedColumn>> unpaired = {UnpairedColumnsOf(roles, kLeft), UnpairedColumnsOf(roles, kRight)};
  if (unpaired[kLeft].empty() || unpaired[kRight].empty()) return {};
  for (const Side side : kSides) SampleValues(*sources[side], unpaired[side]);

  struct Guess {
    double resemblance;
    const UnpairedColumn* left;
    const UnpairedColumn* right;
  };
  std::vector<Guess> guesses;
  for (const UnpairedColumn& left : unpaired[kLeft]) {
    for (const UnpairedColumn& right : unpaired[kRight])
      guesses.push_back({.resemblance = Resemblance(left, right), .left = &left, .right = &right});
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::resemblance);
  std::set<const UnpairedColumn*> taken;
  std::vector<Note> notes;
  for (const Guess& guess : guesses) {
    if (guess.resemblance < 0.5 || taken.contains(guess.left) || taken.contains(guess.right)) continue;
    taken.insert({guess.left, guess.right});
    notes.push_back(MakeNote(
        "possible_rename",
        Message::Format("\"{}\" may have been renamed \"{}\"; to compare them, add {} {}", guess.left->name,
                        guess.right->name, "rename"_option, SettingArgument(guess.left->name, guess.right->name))));
  }
  return notes;
}

}  // namespace tieout
