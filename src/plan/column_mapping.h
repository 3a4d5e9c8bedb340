#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/diff_spec.h"
#include "source/source.h"
#include "tieout/note.h"

namespace tieout {

/// The columns of both tables, paired by name: the left's in their order, then those only on the right.
class ColumnMapping {
 public:
  struct Entry {
    /// The left name, if there is one.
    std::string name;
    Both<std::optional<int>> fields;

    bool is_shared() const { return fields[kLeft] && fields[kRight]; }
  };

  ColumnMapping(const Both<Source*>& sources, const std::vector<ColumnSetting>& renames);

  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Note>& notes() const { return notes_; }
  const Source& source(Side side) const { return *sources_[side]; }
  /// The entry must be on that side.
  const Field& FieldOf(size_t entry, Side side) const;

  /// The entry that a user means. `flag` is for the error.
  size_t Find(std::string_view flag, const std::string& name) const;
  /// The same, for a column that must be on both sides.
  size_t FindShared(std::string_view flag, const std::string& name) const;

 private:
  void PairLoosely(std::vector<bool>& right_is_taken);

  Both<Source*> sources_;
  std::vector<Entry> entries_;
  std::vector<Note> notes_;
};

}  // namespace tieout
