#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/side.h"
#include "compare/causes.h"
#include "compare/pairing.h"
#include "result/profile.h"
#include "result/remedy.h"
#include "tieout/note.h"
#include "tieout/result.h"

namespace tieout {

// These types are the plain data from which every report is made. Masked values are already replaced.

/// Says how a row differs. Samples are listed in this order.
enum class Status : uint8_t { kChanged, kRemoved, kAdded };

inline constexpr std::array kStatuses = {Status::kChanged, Status::kRemoved, Status::kAdded};

constexpr std::string_view NameOf(Status status) {
  return status == Status::kChanged ? "changed" : (status == Status::kRemoved ? "removed" : "added");
}
constexpr Status OnlyOn(Side side) { return side == kLeft ? Status::kRemoved : Status::kAdded; }

struct NamedValue {
  std::string name;
  /// The exact value as text, or nullopt for NULL.
  std::optional<std::string> text;
  /// Whether a person should see it in quotes, as text rather than a number or a time.
  bool is_text = false;
};
using PrintedRow = std::vector<NamedValue>;

struct SideResult {
  struct TypedColumn {
    std::string name;
    std::string type;
  };

  std::string name;
  uint64_t rows = 0;
  uint64_t filtered = 0;
  uint64_t duplicate_key_rows = 0;
  uint64_t duplicate_keys = 0;
  /// The smallest key that repeats, or an empty row if none does.
  PrintedRow repeated_key;
  std::vector<TypedColumn> columns;
  std::vector<PrintedRow> preview;
};

struct SchemaResult {
  struct TypeChange {
    std::string column;
    Both<std::string> types;
  };

  Both<std::vector<std::string>> one_sided;
  /// The left and right names of each column that is on both sides.
  std::vector<Both<std::string>> pairs;
  std::vector<TypeChange> type_changes;
  bool strict_types = false;
  uint64_t columns = 0;
  uint64_t matching_columns = 0;

  bool differs() const {
    return !one_sided[kLeft].empty() || !one_sided[kRight].empty() || (strict_types && !type_changes.empty());
  }
};

struct CauseResult {
  Cause cause = Cause::kNullVsEmpty;
  uint64_t cells = 0;
  /// Describes the cause, as in "5 h 30 min later: a time zone?"
  std::string words;
  /// This would make the cells compare equal. `flag` spells it for a shell, and is empty if nothing would.
  Remedy remedy;
  std::string flag;
  /// Whether that flag would alter every cell, although most are already equal.
  bool is_partial = false;
  /// Counts the cells in which the left value is the right one rounded.
  uint64_t reversed = 0;
};

/// Something that many of a column's changed cells have in common.
template <typename T>
struct Frequent {
  T what;
  uint64_t cells = 0;
  bool estimated = false;
};

struct ColumnResult {
  std::string name;
  uint64_t equal = 0;
  uint64_t changed = 0;
  uint64_t tolerated = 0;
  uint64_t respelled = 0;
  /// The flags that relax the comparison of this column.
  std::string relaxed_by;
  std::vector<CauseResult> causes;
  std::vector<Frequent<Both<NamedValue>>> commonest_changes;
  /// For nested values, this holds the most frequent paths to the first changed leaf.
  std::vector<Frequent<std::string>> paths;
};

struct ChangeSet {
  std::vector<std::string> columns;
  uint64_t rows = 0;
  /// If not 0, this is the last entry. It names no columns, and sums up this many sets that are not listed.
  uint64_t remainder_of = 0;
};

struct Sample {
  Status status = Status::kChanged;
  PrintedRow key;
  /// When rows are matched by position, this is the row's number, counted from 1.
  std::optional<uint64_t> row;
  std::vector<std::string> changed;
  /// Each side's row holds the compared columns that are not keys, followed by the passthrough columns.
  Both<std::optional<PrintedRow>> sides;
  size_t compared = 0;
};

/// Holds the row counts, grouped by the value of one column.
struct Breakdown {
  struct Group {
    NamedValue value;
    uint64_t equal = 0;
    uint64_t changed = 0;
    uint64_t removed = 0;
    uint64_t added = 0;

    uint64_t differing() const { return changed + removed + added; }
    /// Adds `other` that many times. Unsigned sums wrap, so passing ~0 subtracts it.
    void Add(const Group& other, uint64_t times = 1) {
      equal += other.equal * times;
      changed += other.changed * times;
      removed += other.removed * times;
      added += other.added * times;
    }
  };

  std::string column;
  /// The groups with the most differing rows come first.
  std::vector<Group> groups;
  /// Sums up the `unlisted` groups that are not in `groups`.
  Group remainder;
  uint64_t unlisted = 0;
};

/// Describes the rows that passed because they were accepted.
struct Acceptances {
  struct Reason {
    /// This is empty for the rows that were given none.
    std::string reason = {};
    uint64_t rows = 0;
  };
  struct Row {
    /// A changed row has only its changed cells here.
    Sample sample;
    std::string reason;
    std::string expires;
  };

  /// Holds a count for each status.
  std::array<uint64_t, kStatuses.size()> rows = {};
  /// These two count the lines that let no row pass.
  uint64_t expired = 0;
  uint64_t unused = 0;
  /// Holds the commonest reasons, most rows first.
  std::vector<Reason> reasons = {};
  /// Holds the first rows, in the order of their lines.
  std::vector<Row> samples = {};
};

struct Explanation;

/// Holds everything that a comparison of two tables found.
struct DiffResult {
  bool equal = false;
  Matching matching = Matching::kByKey;
  std::vector<std::string> key;
  std::vector<Status> flagged_statuses;
  /// The number of flagged rows that the diff may have and still pass.
  uint64_t allowed = 0;
  Both<SideResult> sides;
  SchemaResult schema;
  RowCounts rows;
  std::vector<ColumnResult> columns;
  std::vector<ChangeSet> change_sets;
  std::vector<Sample> samples;
  std::vector<std::string> masked;
  /// This is set if accepted rows were given.
  std::optional<Acceptances> accepted;
  std::optional<Breakdown> breakdown;
  std::optional<Profile> profile;
  std::shared_ptr<const Explanation> explanation;
  std::vector<Note> notes;
};

}  // namespace tieout
