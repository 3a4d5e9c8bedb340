#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "base/message.h"
#include "plan/checked_spec.h"
#include "plan/column_mapping.h"

namespace tieout {

/// Holds the role that the options give to each entry of a `ColumnMapping`, before the key is known.
class ColumnRoles {
 public:
  /// `masked` holds each side's fields whose values must not be shown.
  ColumnRoles(const ColumnMapping& mapping, const DiffSpec& spec, const CheckedSpec& checked,
              const Both<std::set<int>>& masked);

  const ColumnMapping& mapping() const { return *mapping_; }
  /// Returns whether the column is neither left out nor passed through. Such a column is a difference if it is on one
  /// side only.
  bool counts(size_t entry) const { return roles_[entry] == Role::kCounts; }
  bool is_passthrough(size_t entry) const { return roles_[entry] == Role::kPassthrough; }
  bool IsMasked(size_t entry) const;
  /// Returns whether the column is on one side only, while the other side has a masked column without a partner.
  bool MayBeMaskedUnderAnotherName(size_t entry) const;
  /// Returns the entry of a key column. Fails if the column cannot be a key.
  size_t FindKey(const std::string& name) const;
  /// Returns the shared columns that are not ignored, passed through or given a tolerance.
  std::vector<size_t> KeyCandidates() const;

  /// Takes an entry that was not fetched out of `KeyCandidates`.
  void MarkUnread(size_t entry) { roles_[entry] = Role::kIgnored; }

  /// Returns the type that the user gave for an entry's text.
  const std::optional<Type>& forced_type(size_t entry) const { return forced_types_[entry]; }
  /// Makes the `ColumnPair` for a shared entry, without relaxations.
  ColumnPair MakePair(size_t entry) const;
  CellReader ReaderAlone(size_t entry, Side side) const;

 private:
  enum class Role : uint8_t { kCounts, kNotChosen, kIgnored, kPassthrough };

  void Assign(const Message& option, const std::vector<std::string>& names, Role role);

  const ColumnMapping* mapping_;
  const DiffSpec* spec_;
  Both<TimeZone> zones_;
  Both<std::set<int>> masked_;
  std::vector<Role> roles_;
  std::vector<std::optional<Type>> forced_types_;
};

}  // namespace tieout
