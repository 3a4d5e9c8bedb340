#pragma once

#include <string>
#include <string_view>

#include "values/column.h"
#include "values/type.h"

namespace parquet {
class FileMetaData;
}

namespace tieout {

/// Which of a file's days before 1582 are Julian: Spark 2 wrote them so, and later ones do in the LEGACY rebase modes.
/// Read as they are stored, 0001-01-01 would be 0000-12-30. A timestamp's day is taken in UTC.
class SparkCalendar {
 public:
  SparkCalendar() = default;
  explicit SparkCalendar(const parquet::FileMetaData& metadata);

  /// Whether a column of this type may hold Julian days.
  bool Governs(const Type& type) const;
  /// Gives cells their true values. It throws `ArrowFailure`.
  void Mend(const Type& type, Column& cells) const;

  bool operator==(const SparkCalendar&) const = default;

 private:
  void AppendMended(const Type& type, std::string_view cell, std::string& to) const;

  bool has_julian_int96_ = false;
  /// Dates, and instants of 64 bits.
  bool has_julian_others_ = false;
};

/// Whether a date or a timestamp lies before the Gregorian calendar began.
bool IsBeforeGregorian(const Type& type, std::string_view cell);

}  // namespace tieout
