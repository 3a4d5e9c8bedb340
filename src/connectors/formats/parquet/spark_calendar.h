#pragma once

#include <string>
#include <string_view>

#include "values/column.h"
#include "values/type.h"

namespace parquet {
class FileMetaData;
}

namespace tieout {

/// Converts dates before 1582 that Spark wrote in the Julian calendar. Spark 2 always did so, and later releases do in
/// the LEGACY rebase modes. Without conversion, 0001-01-01 would be read as 0000-12-30. A timestamp's day is taken in
/// UTC.
class SparkCalendar {
 public:
  SparkCalendar() = default;
  explicit SparkCalendar(const parquet::FileMetaData& metadata);

  /// Returns whether a column of this type may hold Julian dates.
  bool MayHoldJulian(const Type& type) const;
  /// Rebases the Julian dates in `cells` to the proleptic Gregorian calendar. It may throw `ArrowFailure`.
  void Rebase(const Type& type, Column& cells) const;

  bool operator==(const SparkCalendar&) const = default;

 private:
  void AppendRebased(const Type& type, std::string_view cell, std::string& to) const;

  bool has_julian_int96_ = false;
  /// This covers dates, and 64-bit timestamps that have a time zone.
  bool has_julian_others_ = false;
};

/// Returns whether a date or a timestamp lies before the start of the Gregorian calendar.
bool IsBeforeGregorian(const Type& type, std::string_view cell);

}  // namespace tieout
