#include "result/change_sets.h"

#include <tuple>

#include "base/hash_index.h"
#include "base/top_k.h"
#include "values/column_hash.h"

namespace tieout {

ChangeMasks::ChangeMasks(const Comparison& comparison, size_t rows)
    : size_((comparison.columns.size() + 7) / 8), bits_(Buffer::Filled(rows * size_, 0)) {
  for (size_t column = 0; column < comparison.columns.size(); ++column) {
    for (const uint32_t row : comparison.columns[column].changed) {
      bits_.data()[row * size_ + column / 8] |= static_cast<char>(1 << (column % 8));
    }
  }
}

void ChangeSetCounter::Add(size_t worker, const ChangeMasks& masks, const RowList& changed_rows) {
  // A batch has few distinct masks, so they are counted here first, by their first row.
  HashIndex first_rows(changed_rows.size());
  std::vector<uint32_t> counts(changed_rows.size());
  uint64_t first = 0;
  for (size_t i = 0; i < changed_rows.size(); ++i) {
    const std::string_view mask = masks.Of(changed_rows[i]);
    const auto is_same = [&](uint64_t number) { return SameBytes(masks.Of(changed_rows[number - 1]), mask); };
    if (first == 0 || !is_same(first)) first = first_rows.Insert(HashBytes(mask, 0), i + 1, is_same);
    ++counts[first - 1];
  }
  for (size_t i = 0; i < changed_rows.size(); ++i) {
    if (counts[i] > 0) counter_.At(worker, masks.Of(changed_rows[i]))[0] += counts[i];
  }
}

ChangeSetCounter::Ranked ChangeSetCounter::Finish(const Pairing& pairing) {
  constexpr size_t kListed = 4096;
  struct Entry {
    uint64_t rows;
    std::vector<uint32_t> columns;
    std::string mask;
    bool operator<(const Entry& other) const { return std::tie(other.rows, columns) < std::tie(rows, other.columns); }
  };
  TopK<Entry> commonest(kListed);
  ChangeSet remainder;
  counter_.Drain([&](std::string_view mask, const SpillingCounter::Counts& counts) {
    remainder.rows += counts[0];
    ++remainder.remainder_of;
    if (commonest.full() && counts[0] < commonest.last().rows) return;
    Entry entry{.rows = counts[0], .columns = {}, .mask = std::string(mask)};
    for (uint32_t column = 0; column < pairing.compared_end; ++column) {
      if (ChangeMasks::Has(mask, column)) entry.columns.push_back(column);
    }
    commonest.Add(std::move(entry));
  });

  Ranked ranked;
  for (const Entry& entry : commonest.Sorted()) {
    ChangeSet& set = ranked.sets.emplace_back();
    set.rows = entry.rows;
    for (const uint32_t column : entry.columns) set.columns.push_back(pairing.name(column));
    ranked.masks.push_back(entry.mask);
    remainder.rows -= entry.rows;
    --remainder.remainder_of;
  }
  if (remainder.remainder_of > 0) ranked.sets.push_back(remainder);
  return ranked;
}

}  // namespace tieout
