#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "result/diff_result.h"
#include "result/remedy.h"

namespace tieout {

/// Describes one cause of differences, and the options that were proven on all rows to absorb it.
struct Rule {
  std::string cause;
  std::string column;
  std::string message;
  /// These include what earlier rules have set in the same column.
  std::vector<Setting> settings = {};
  uint64_t cells = 0;
  bool estimated = false;
  /// Whether one side can no longer be worked out from the other, as after rounding.
  bool loses_information = false;
  std::vector<Both<NamedValue>> examples = {};
  /// The rules were applied in the order of this number, which counts from 0.
  size_t step = 0;
  /// These rows differ under this rule and those of earlier steps. It is unset if only a later step was counted.
  std::optional<uint64_t> rows_left = {};
};

/// Describes what would be a rule if it did not make a few equal cells differ. A conversion may have missed those.
struct NearMiss {
  Rule rule;
  uint64_t broken_cells = 0;
};

/// Describes a part of a table that holds most of a status's remaining rows, and far fewer of all rows.
struct Slice {
  Status status = Status::kChanged;
  /// Either this filter or `file` defines the part.
  std::string where = {};
  std::vector<std::string> columns = {};
  std::string file = {};
  uint64_t rows = 0;
  bool estimated = false;
  uint64_t rows_in_slice = 0;
};

/// Names columns that pair the rows much better than the key does.
struct NaturalKey {
  std::vector<std::string> columns;
  /// These are the counts on that key, without the old one.
  RowCounts rows;
};

/// Holds what `--explain` found.
struct Explanation {
  /// The rule that absorbs the most cells comes first.
  std::vector<Rule> rules;
  std::vector<Setting> settings;
  std::vector<NearMiss> near_misses;
  /// This is the result of the same diff under `settings`, without its notes and previews.
  DiffResult remainder;
  std::vector<Slice> slices;
  /// Each is a removed row beside the added row that is nearest to it.
  std::vector<Sample> likely_pairs;
  std::optional<NaturalKey> natural_key;
  /// This is the user's command line, if it may be shown.
  std::vector<std::string> command;
  /// Whether reports should give the settings as keys of a check rather than as flags.
  bool is_for_suite = false;
};

inline uint64_t DifferingRows(const RowCounts& rows) { return rows.changed + rows.removed + rows.added; }

inline uint64_t RowsOf(const RowCounts& rows, Status status) {
  return status == Status::kChanged ? rows.changed : (status == Status::kRemoved ? rows.removed : rows.added);
}

/// Returns the side whose rows stand for a status.
constexpr Side SideOf(Status status) { return status == Status::kAdded ? kRight : kLeft; }

}  // namespace tieout
