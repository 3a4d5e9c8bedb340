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

/// Three ways for cells to be alike. Each takes in the one before.
enum class Likeness : uint8_t {
  /// The same bytes, where both sides store values alike; else equal. Nothing about such cells is reported.
  kIdentical,
  kEqual,
  /// Equal after the text relaxations. Tolerances have no place here, since they are not transitive.
  kRelaxed,
};

enum class Verdict : uint8_t { kEqual, kTolerated, kChanged };

/// A left and a right column, and the rules by which their cells compare.
class ColumnPair {
 public:
  /// `forced` is the type that the user gave for text.
  ColumnPair(const Both<Field>& fields, Both<TimeZone> zones, const std::optional<Type>& forced);

  const CellReader& reader(Side side) const { return readers_[side]; }
  /// Whether the same bytes mean the same on both sides.
  bool stored_alike() const { return stored_alike_; }
  /// Whether equal cells that are not identical count as respelled.
  bool both_untyped() const { return both_untyped_; }
  /// Whether a side's timestamps, or most of them if it is text, come with a zone.
  bool names_its_zone(Side side) const { return names_its_zone_[side]; }
  /// A side whose dates could be in either order, while the other side is not written the same way.
  std::optional<Side> open_side() const { return open_side_; }
  /// Whether either side holds values for which `test` is true of the type, at any depth.
  bool Holds(bool (*test)(const Type&)) const;

  const Relaxations& relaxations() const { return relaxations_; }
  Relaxations& relaxations() { return relaxations_; }

  /// Brings a column to the one storage that serves both sides.
  Conformed Conform(Side side, const Column& column) const;
  /// Appends the rows whose two cells may not be identical. The columns have as many rows.
  void FindUnlike(const Column& left, const Column& right, RowList& rows) const;

  /// Whether cells that `FindUnlike` lists are changed, with no need to read them.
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
  Both<bool> names_its_zone_ = {};
  std::optional<Side> open_side_;
  Relaxations relaxations_;
};

}  // namespace tieout
