#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "plan/diff_spec.h"
#include "source/source.h"
#include "tieout/note.h"

namespace tieout {

/// Pairs the columns of both tables by name. The left's columns come first, in order, then those only on the right.
class ColumnMapping {
 public:
  struct Entry {
    /// The column's left name, or its right name if it is only on the right.
    std::string name;
    Both<std::optional<int>> fields;

    bool is_shared() const { return fields[kLeft] && fields[kRight]; }
  };

  ColumnMapping(const Both<Source*>& sources, const std::vector<ColumnSetting>& renames, bool matches_names);

  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Note>& notes() const { return notes_; }
  const Source& source(Side side) const { return *sources_[side]; }
  /// Returns an entry's field on `side`, where it must exist.
  const Field& FieldOf(size_t entry, Side side) const;

  /// Returns the index of the entry that a user means by `name`. `option` names the option in an error.
  size_t Find(const Message& option, const std::string& name) const;
  /// Works like `Find`, but fails unless the column is on both sides.
  size_t FindShared(const Message& option, const std::string& name) const;

 private:
  /// Pairs the columns that are left, where `spell` gives one name on each side the same spelling.
  std::vector<std::string> PairLoosely(std::string (*spell)(std::string_view), std::vector<bool>& right_is_taken);

  Both<Source*> sources_;
  bool matches_names_;
  std::vector<Entry> entries_;
  std::vector<Note> notes_;
};

}  // namespace tieout
