#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/side.h"
#include "values/column_pair.h"

namespace tieout {

enum class Matching : uint8_t { kByKey, kByPosition, kMultiset, kSet };
enum class DuplicatePolicy : uint8_t { kMatch, kIgnore, kError };

/// Every output shows this in place of a masked column's values.
inline constexpr const char* kMaskedValue = "***";

/// Describes one column of the batches that are read from one side.
struct Slot {
  /// A column that is on both sides goes by its left name.
  std::string name;
  /// This is the column's index in the source's fields.
  int field = 0;
  CellReader reader;
  bool masked = false;
  /// Is false for a column that the run carries for its own use. It appears in no sample or export.
  bool is_shown = true;
  /// Is true for such a column that the table itself does not have.
  bool is_computed = false;
  /// Is true if the source declares a type for the column, but gives its cells as text.
  bool is_declared_text = false;

  std::optional<std::string> Print(const Column& column, size_t row) const {
    return masked ? kMaskedValue : reader.Print(column, row);
  }
};

/// Says which columns are compared with which, and how rows are matched. It does not change during a run.
///
/// Both sides' batches begin with the same columns: the keys, then the compared ones, then those carried along on both
/// sides. A side's own passthrough columns follow. When matching by position, the only key is the row number.
struct Pairing {
  Matching matching = Matching::kByKey;
  DuplicatePolicy duplicates = DuplicatePolicy::kMatch;
  std::vector<ColumnPair> pairs;
  size_t keys = 0;
  size_t compared_end = 0;
  Both<std::vector<Slot>> slots;
  /// Maps a compared pair that an expression replaces to the pair that carries its cells as they were read.
  std::map<size_t, size_t> originals = {};

  bool keyless() const { return keys == 0; }
  /// The columns before this index decide whether two rows are partners.
  size_t identity_end() const { return keyless() ? compared_end : keys; }
  const std::string& name(size_t pair) const { return slots[kLeft][pair].name; }
  bool masked(size_t pair) const { return slots[kLeft][pair].masked; }

  bool has_one_sided_slots() const { return slots[kLeft].size() > pairs.size() || slots[kRight].size() > pairs.size(); }
  /// Returns whether two rows with the same bytes are identical in every column that is reported.
  bool rows_stored_alike() const {
    return !has_one_sided_slots() && std::ranges::all_of(pairs, &ColumnPair::stored_alike);
  }

  /// Returns the source's column indices for the first `end` slots of a side.
  std::vector<int> Fields(Side side, size_t end = SIZE_MAX) const {
    std::vector<int> fields;
    for (size_t i = 0; i < std::min(end, slots[side].size()); ++i) fields.push_back(slots[side][i].field);
    return fields;
  }
};

}  // namespace tieout
