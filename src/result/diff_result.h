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
#include "tieout/error.h"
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
  /// Reports for people call the table this. In a suite, it names the dataset and the datasource.
  std::string title;
  /// This says which state of a database was read.
  std::string version;
  uint64_t rows = 0;
  /// Counts the rows that were passed over because they repeat a key or a row.
  uint64_t ignored = 0;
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
  Message words;
  /// This would make the cells compare equal. `hint` spells it, and is empty if nothing would.
  Remedy remedy;
  Message hint;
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
  /// This is the part of `tolerated` that only an expression made equal.
  uint64_t made_equal_by_set = 0;
  Relaxations relaxations;
  std::vector<CauseResult> causes;
  std::vector<Frequent<Both<NamedValue>>> commonest_changes;
  /// For nested values, this holds the most frequent paths to the first changed leaf.
  std::vector<Frequent<std::string>> paths;
};

/// Describes a column that an expression replaces or adds on one side or both.
struct SetColumn {
  std::string column;
  /// An expression that may quote a masked value is replaced by `kMaskedValue`.
  std::vector<Setting> settings;
  /// Counts the paired cells that only this made equal. It is unset if there is no column to compare them with.
  std::optional<uint64_t> cells;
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

/// Holds some flagged rows in which a column changed, perhaps by one cause, or else some rows of one `--by` value.
struct Examples {
  std::optional<std::string> column = std::nullopt;
  std::optional<Cause> cause = std::nullopt;
  std::optional<NamedValue> slice = std::nullopt;
  std::vector<Sample> samples = {};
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
  /// These are kept only for the viewer.
  std::vector<Examples> examples;
  std::vector<std::string> masked;
  /// Says how reports spell options.
  OptionSpelling spelling = OptionSpelling::kFlags;
  /// Holds the counts of the key's columns.
  std::vector<ColumnResult> key_columns;
  std::vector<SetColumn> set_columns;
  /// Each side's columns that were not compared, by their own names: those that `--ignore` names, and the others.
  Both<std::vector<std::string>> ignored_columns;
  Both<std::vector<std::string>> uncompared_columns;
  /// Lists the shared rules that did not fit these tables, by their `RuleName`.
  std::vector<std::string> skipped_rules;
  /// Is true if a comparison of sets passed over rows of which the sides have different numbers of copies.
  bool has_unequal_copies = false;
  /// This is set if accepted rows were given.
  std::optional<Acceptances> accepted;
  std::optional<Breakdown> breakdown;
  std::optional<Profile> profile;
  std::shared_ptr<const Explanation> explanation;
  std::vector<Note> notes;
};

}  // namespace tieout
