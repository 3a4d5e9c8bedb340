#include "advice/rename_hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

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
  /// This is set on the left: for each right column, the number of values that both have.
  std::vector<size_t> shared = {};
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

std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources) {
  Both<std::vector<UnpairedColumn>> unpaired = {UnpairedColumnsOf(roles, kLeft), UnpairedColumnsOf(roles, kRight)};
  if (unpaired[kLeft].empty() || unpaired[kRight].empty()) return {};
  for (const Side side : kSides) SampleValues(*sources[side], unpaired[side]);
  CountSharedValues(unpaired);

  struct Guess {
    double resemblance;
    const UnpairedColumn* left;
    const UnpairedColumn* right;
  };
  std::vector<Guess> guesses;
  for (const UnpairedColumn& left : unpaired[kLeft]) {
    for (size_t i = 0; i < unpaired[kRight].size(); ++i) {
      const UnpairedColumn& right = unpaired[kRight][i];
      const double resemblance = Resemblance(left, right, left.shared[i]);
      if (resemblance >= 0.5) guesses.push_back({.resemblance = resemblance, .left = &left, .right = &right});
    }
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::resemblance);
  std::set<const UnpairedColumn*> taken;
  std::vector<Note> notes;
  for (const Guess& guess : guesses) {
    if (taken.contains(guess.left) || taken.contains(guess.right)) continue;
    taken.insert({guess.left, guess.right});
    notes.push_back(MakeNote(
        "possible_rename",
        Message::Format("\"{}\" may have been renamed \"{}\"; to compare them, add {} {}", guess.left->name,
                        guess.right->name, "rename"_option, SettingArgument(guess.left->name, guess.right->name))));
  }
  return notes;
}

}  // namespace tieout
