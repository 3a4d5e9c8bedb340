#pragma once

#include <cstdint>
#include <span>

#include "result/sketches.h"
#include "values/cell_groups.h"
#include "values/cell_reader.h"

namespace tieout {

/// Holds the statistics of a profile that need no list of the values. Merging is associative.
struct Totals {
  /// The least and the greatest value are abridged if they are long.
  Value min;
  Value max;
  /// This count and the next three members cover only finite numbers and times.
  uint64_t measured = 0;
  Value least_measured;
  Value greatest_measured;
  Decimal sum;
  /// This count and the next three members cover only values that have a length.
  uint64_t sized = 0;
  uint64_t length_sum = 0;
  uint64_t shortest = UINT64_MAX;
  uint64_t longest = 0;
  DistinctSketch distinct;
  RangeSketch ranges;

  /// Adds a value that is not NULL, `count` times. `hash` is `HashOf(value)`.
  void Add(const Value& value, uint64_t hash, uint64_t count);
  /// Adds groups of cells that are not NULL. `conformed` is `column` in the storage of the reader's value type.
  void AddGroups(const CellReader& reader, const Column& column, const Column& conformed,
                 std::span<const CellGroup> groups);
  void Merge(const Totals& other);
  void Transfer(Archive& archive);
};

/// Returns a hash that is the same for equal values, and the same in every run.
uint64_t HashOf(const Value& value);
/// Returns whether a value is a finite number or time.
bool IsMeasurable(const Value& value);
/// Converts a measurable value to a double, clamped so that the difference between any two results is finite.
double Approximate(const Value& value);

}  // namespace tieout
