#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/side.h"
#include "values/cell_reader.h"
#include "values/column.h"
#include "values/conform.h"
#include "values/relaxations.h"

namespace tieout {

/// Lists three degrees to which cells can be alike. Each includes the one before.
enum class Likeness : uint8_t {
  /// The cells have the same bytes, or are equal if the sides store values differently. Nothing about them is reported.
  kIdentical,
  kEqual,
  /// The cells are equal after the text relaxations. Tolerances do not count, since they are not transitive.
  kRelaxed,
};

enum class Verdict : uint8_t { kEqual, kTolerated, kChanged };

/// Holds the rules by which the cells of a left and a right column are compared.
class ColumnPair {
 public:
  /// `forced` is the type that the user gave for text.
  ColumnPair(const Both<Field>& fields, Both<TimeZone> zones, const std::optional<Type>& forced);

  const CellReader& reader(Side side) const { return readers_[side]; }
  /// Returns whether the same bytes mean the same value on both sides.
  bool stored_alike() const { return stored_alike_; }
  /// Returns whether both columns are untyped, in which case equal cells that are not identical count as respelled.
  bool both_untyped() const { return both_untyped_; }
  /// Returns whether either side cannot tell empty text from NULL.
  bool reads_empty_as_null() const { return reads_empty_as_null_; }
  /// Returns whether a side's timestamps, or most of them if it is text, come with a zone.
  bool names_its_zone(Side side) const { return names_its_zone_[side]; }
  /// Returns a side whose dates could be day-first or month-first, if the other side is not written the same way.
  std::optional<Side> open_side() const { return open_side_; }
  /// Returns whether `test` is true of either side's type, or of a type nested in it.
  bool Holds(bool (*test)(const Type&)) const;

  const Relaxations& relaxations() const { return relaxations_; }
  Relaxations& relaxations() { return relaxations_; }

  /// Returns the storage that both sides share.
  const Type& common() const { return common_; }
  /// Converts a column to the common storage.
  Conformed Conform(Side side, const Column& column) const;
  /// Appends the rows whose two cells may not be identical. The columns must have the same number of rows. Returns the
  /// conformed columns, if it had to make them.
  std::optional<Both<Column>> FindUnlike(const Column& left, const Column& right, RowList& rows) const;
  /// Returns whether the cells that `FindUnlike` lists are certainly changed, so that they need not be read.
  bool unlike_is_changed() const;
  Verdict Judge(const Value& left, const Value& right) const;
  Value Relaxed(Side side, const Value& value) const;
  /// Appends bytes that are equal for two cells, of either side, exactly when the cells are alike.
  void AppendLikeness(Likeness likeness, Side side, const Column& column, size_t row, std::string& to) const;

 private:
  void ReconcileNotations(const Both<Field>& fields);
  bool IsTolerated(const Value& left, const Value& right) const;

  Both<CellReader> readers_;
  Type common_;
  bool stored_alike_;
  bool both_untyped_;
  bool reads_empty_as_null_;
  Both<bool> names_its_zone_ = {};
  std::optional<Side> open_side_;
  Relaxations relaxations_;
};

}  // namespace tieout
