#include "advice/key_finder.h"

#include <algorithm>
#include <atomic>
#include <functional>

#include "base/bucket.h"
#include "base/message.h"
#include "base/quoting.h"
#include "base/text.h"
#include "source/scan.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

constexpr size_t kMostColumns = 3;
/// Says how many of the likeliest columns are tried alone, in pairs and in triples.
constexpr std::array<size_t, kMostColumns> kColumnsTried = {64, 16, 10};

struct Candidate {
  size_t entry;
  ColumnPair pair;
  /// Holds the hashes of this column in each side's first rows.
  Both<std::vector<uint64_t>> head;
};
using Combination = std::vector<const Candidate*>;

/// Ranks a column name by how likely it is to name a key. A lower rank is likelier.
int RankOfName(const std::string& name) {
  const std::string lower = AsciiLower(name);
  if (lower == "id" || lower == "pk" || lower == "key" || lower == "uuid") return 0;
  for (const std::string_view word : {"id", "key", "uuid", "code", "no", "number", "num", "sk", "pk"}) {
    if (!lower.ends_with(word) || lower.size() == word.size()) continue;
    const size_t start = lower.size() - word.size();
    const bool starts_word = lower[start - 1] == '_' || lower[start - 1] == ' ' ||
                             (name[start] != lower[start] && name[start - 1] == lower[start - 1]);
    if (starts_word) return 1;
  }
  return 2;
}

/// Returns whether the type suggests a measurement. Such columns make bad keys: they may be unique by chance, and they
/// are the ones that change.
bool IsMeasurement(const Type& type) {
  return type.id == TypeId::kFloat || (type.id == TypeId::kDecimal && type.scale > 0) || type.id >= TypeId::kJson;
}

std::vector<uint64_t> HashRows(const Combination& key, Side side, std::span<const Column> columns) {
  std::vector<Hash128> sums(columns[0].rows);
  for (size_t i = 0; i < key.size(); ++i)
    AddCellHashes(key[i]->pair, Likeness::kEqual, side, columns[i], ColumnSeed(0, key[i]->entry), sums);
  std::vector<uint64_t> hashes(sums.size());
  std::ranges::transform(sums, hashes.begin(), Mix);
  return hashes;
}

bool AreDistinct(std::vector<uint64_t> hashes) {
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) == hashes.end();
}

std::vector<int> FieldsOf(const ColumnRoles& roles, const Combination& key, Side side) {
  std::vector<int> fields;
  for (const Candidate* candidate : key)
    fields.push_back(roles.mapping().entries()[candidate->entry].fields[side].value_or(-1));
  return fields;
}

std::vector<Candidate> RankCandidates(const ColumnRoles& roles, const Both<Source*>& sources) {
  std::vector<size_t> entries = roles.KeyCandidates();
  std::ranges::stable_sort(entries, {},
                           [&](size_t entry) { return RankOfName(roles.mapping().entries()[entry].name); });
  std::vector<Candidate> candidates;
  for (const size_t entry : entries) {
    Candidate candidate{.entry = entry, .pair = roles.MakePair(entry), .head = {}};
    if (candidates.size() < kColumnsTried[0] && !candidate.pair.Holds(IsMeasurement))
      candidates.push_back(std::move(candidate));
  }
  Combination all;
  for (const Candidate& candidate : candidates) all.push_back(&candidate);
  for (const Side side : kSides) {
    for (const SourceBatch& batch : ReadHead(*sources[side], FieldsOf(roles, all, side), kKeyGuessRows)) {
      for (size_t i = 0; i < candidates.size(); ++i) {
        std::ranges::copy(HashRows({all[i]}, side, {&batch.columns[i], 1}),
                          std::back_inserter(candidates[i].head[side]));
      }
    }
  }
  return candidates;
}

bool IsHeadDistinct(const Combination& key, Side side) {
  std::vector<uint64_t> sums(key[0]->head[side].size());
  for (const Candidate* candidate : key) std::ranges::transform(sums, candidate->head[side], sums.begin(), std::plus());
  return AreDistinct(std::move(sums));
}

/// Returns whether `key` is unique on one side, judging by 64-bit hashes. A collision can only make it reject a good
/// key, and the diff itself counts repeats exactly.
bool IsDistinct(const ColumnRoles& roles, const Combination& key, Side side, Source& source, Context& context) {
  Partitions hashes(context, Partitions::CountFor(context, source.EstimateRows() * 64));
  ScanTable("find a key", source, FieldsOf(roles, key, side), context, [&](size_t worker, const Batch& batch) {
    for (const uint64_t hash : HashRows(key, side, batch.columns))
      Store(hashes.writer(worker).Append(hashes.Of(hash), sizeof(hash)), hash);
  });
  std::atomic<bool> distinct = true;
  context.ParallelFor(hashes.count(), [&](size_t /*worker*/, size_t partition) {
    if (!distinct) return;
    SplitToFit(
        context, hashes.Take(partition), [](const char* /*hash*/) { return sizeof(uint64_t); },
        [&](const Bucket& piece) {
          if (piece.bytes() > context.partition_limit() || !AreDistinct(piece.Values<uint64_t>())) distinct = false;
        });
  });
  return distinct;
}

bool TryCombinations(std::span<const Candidate> from, size_t more, Combination& key,
                     const std::function<bool(const Combination&)>& accept) {
  if (more == 0) return accept(key);
  for (size_t i = 0; i < from.size(); ++i) {
    key.push_back(&from[i]);
    if (TryCombinations(from.subspan(i + 1), more - 1, key, accept)) return true;
    key.pop_back();
  }
  return false;
}

std::vector<size_t> FirstAccepted(const std::vector<Candidate>& candidates, size_t most_columns,
                                  const std::function<bool(const Combination&)>& accept) {
  Combination key;
  for (size_t size = 1; size <= most_columns; ++size) {
    if (TryCombinations(std::span(candidates).first(std::min(candidates.size(), kColumnsTried[size - 1])), size, key,
                        accept))
      break;
  }
  std::vector<size_t> entries;
  for (const Candidate* candidate : key) entries.push_back(candidate->entry);
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

std::vector<size_t> EntriesOfKey(const ColumnRoles& roles, Side side, const std::vector<int>& fields) {
  const std::vector<size_t> candidates = roles.KeyCandidates();
  std::vector<size_t> key;
  for (const int field : fields) {
    const auto found = std::ranges::find(candidates, field,
                                         [&](size_t entry) { return roles.mapping().entries()[entry].fields[side]; });
    if (found == candidates.end()) return {};
    key.push_back(*found);
  }
  return key;
}

std::vector<size_t> FindKey(const ColumnRoles& roles, const Both<Source*>& sources, Context& context) {
  const std::vector<Candidate> candidates = RankCandidates(roles, sources);
  Combination all;
  for (const Candidate& candidate : candidates) all.push_back(&candidate);
  // If a side has two rows that are alike in all candidates, no scan of it can find a key.
  Both<std::optional<bool>> may_have_key;
  return FirstAccepted(candidates, kMostColumns, [&](const Combination& key) {
    return std::ranges::any_of(kSides, [&](Side side) {
      // An empty side is no evidence for a key, unless both sides are empty.
      const size_t rows = key[0]->head[side].size();
      if ((rows == 0 && !key[0]->head[Other(side)].empty()) || may_have_key[side] == false ||
          !IsHeadDistinct(key, side))
        return false;
      if (rows < kKeyGuessRows || IsDistinct(roles, key, side, *sources[side], context)) return true;
      if (!may_have_key[side]) may_have_key[side] = IsDistinct(roles, all, side, *sources[side], context);
      return false;
    });
  });
}

std::vector<size_t> GuessKey(const ColumnRoles& roles, const Both<Source*>& sources) {
  return FirstAccepted(RankCandidates(roles, sources), 2, [](const Combination& key) {
    return std::ranges::all_of(kSides,
                               [&](Side side) { return !key[0]->head[side].empty() && IsHeadDistinct(key, side); });
  });
}

Message KeyFlag(const ColumnMapping& mapping, const std::vector<size_t>& key) {
  std::vector<std::string> names;
  names.reserve(key.size());
  for (const size_t entry : key) names.push_back(mapping.entries()[entry].name);
  std::vector<std::string> scalars(names.size());
  std::ranges::transform(names, scalars.begin(), YamlScalar);
  return Message::FlagsOrYaml(fmt::format("{} {}", "key"_option, ListArgument(names)), "key: [" + Join(scalars) + "]");
}

}  // namespace tieout
