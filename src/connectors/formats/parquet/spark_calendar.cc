#include "connectors/formats/parquet/spark_calendar.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "connectors/formats/arrow/cell_rewriting.h"
#include "connectors/formats/arrow/julian_calendar.h"
#include "values/calendar.h"

namespace tieout {
namespace {

int64_t TicksPerDay(const Type& type) {
  if (type.id == TypeId::kDate) return 1;
  int64_t ticks = kSecondsPerDay;
  for (int place = 0; place < type.scale; ++place) ticks *= 10;
  return ticks;
}

Int128 TicksOf(std::string_view cell) {
  if (cell.size() == sizeof(int32_t)) return Load<int32_t>(cell.data());
  return cell.size() == sizeof(int64_t) ? Load<int64_t>(cell.data()) : Load<Int128>(cell.data());
}

bool HoldsEarlyCell(const Type& type, const Column& cells) {
  const Int128 first = Int128{kFirstGregorianDay} * TicksPerDay(type);
  for (size_t row = 0; row < cells.rows; ++row) {
    if (TicksOf(cells.Cell(row)) < first) return true;
  }
  return false;
}

}  // namespace

SparkCalendar::SparkCalendar(const parquet::FileMetaData& metadata) {
  const std::shared_ptr<const arrow::KeyValueMetadata>& keys = metadata.key_value_metadata();
  const std::string version = keys ? keys->Get("org.apache.spark.version").ValueOr("") : "";
  if (version.empty()) return;
  const bool is_spark_2 = version.starts_with("2.");
  has_julian_others_ = is_spark_2 || keys->Contains("org.apache.spark.legacyDateTime");
  has_julian_int96_ = is_spark_2 || version.starts_with("3.0.") || keys->Contains("org.apache.spark.legacyINT96");
}

bool SparkCalendar::MayHoldJulian(const Type& type) const {
  if (type.id == TypeId::kTimestamp && type.width == sizeof(Int128)) return has_julian_int96_;
  if (IsDateOrTimestamp(type)) return has_julian_others_ && (type.id == TypeId::kDate || type.zoned);
  return std::ranges::any_of(type.children, [&](const Field& child) { return MayHoldJulian(child.type); });
}

void SparkCalendar::Rebase(const Type& type, Column& cells) const {
  if (!MayHoldJulian(type) || (!type.is_nested() && !HoldsEarlyCell(type, cells))) return;
  cells = RewriteCells(cells, [&](std::string_view cell, std::string& to) { AppendRebased(type, cell, to); });
}

void SparkCalendar::AppendRebased(const Type& type, std::string_view cell, std::string& to) const {
  if (!MayHoldJulian(type) || (!type.is_nested() && !IsBeforeGregorian(type, cell))) {
    to += cell;
  } else if (type.is_nested()) {
    RewriteChildren(type, cell, to, [&](size_t child, std::string_view bytes, std::string& rebased) {
      AppendRebased(type.children[child].type, bytes, rebased);
    });
  } else {
    const Int128 ticks = TicksOf(cell);
    const int64_t per_day = TicksPerDay(type);
    const auto day = static_cast<int64_t>((ticks - (per_day - 1)) / per_day);
    const Int128 rebased = ticks + Int128{FromJulian(day) - day} * per_day;
    to.append(reinterpret_cast<const char*>(&rebased), cell.size());
  }
}

bool IsBeforeGregorian(const Type& type, std::string_view cell) {
  return TicksOf(cell) < Int128{kFirstGregorianDay} * TicksPerDay(type);
}

}  // namespace tieout
