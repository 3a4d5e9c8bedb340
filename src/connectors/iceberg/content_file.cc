#include "connectors/iceberg/content_file.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/arrow/orc_source.h"
#include "connectors/formats/avro/avro_source.h"
#include "connectors/formats/parquet/parquet_source.h"
#include "values/calendar.h"
#include "values/cell.h"

namespace tieout {
namespace {

Value InstantAt(Int128 seconds) { return {Value::Kind::kInstant, Decimal(seconds)}; }

/// Decodes a bound, for the types whose order all writers agree on. A bound keeps the type that its file was written
/// with, which its length tells.
std::optional<Value> DecodeMetric(const Type& type, const std::optional<std::string>& bound) {
  if (!bound) return std::nullopt;
  if (type.id == TypeId::kText) return Value::Holding(Value::Kind::kText, *bound);
  if (bound->size() != 4 && bound->size() != 8) return std::nullopt;
  if (type.id == TypeId::kInteger) return Value::Number(Decimal::FromBytes(*bound, 0));
  if (!IsDateOrTimestamp(type)) return std::nullopt;
  if (bound->size() == 4) return InstantAt(Int128{Load<int32_t>(bound->data())} * kSecondsPerDay);
  if (type.id == TypeId::kDate) return std::nullopt;
  return Value(Value::Kind::kInstant, Decimal::FromBytes(*bound, -type.scale));
}

/// Returns the second at which a partition of years, months, days or hours begins.
std::optional<Int128> StartOfPeriod(std::string_view transform, int64_t period) {
  if (transform == "hour") return Int128{period} * 3600;
  if (transform == "day") return Int128{period} * kSecondsPerDay;
  if (transform != "month" && transform != "year") return std::nullopt;
  const int64_t months = transform == "year" ? 12 * period : period;
  const int64_t years = FloorDivide(months, 12);
  return Int128{CivilDate{.year = 1970 + years, .month = static_cast<int>(months - 12 * years) + 1}.ToDays()} *
         kSecondsPerDay;
}

ValueBounds BoundsOfPartition(const std::string& transform, const ManifestEntry::PartitionValue& value,
                              const Type& type) {
  const bool is_truncation = transform.starts_with("truncate[");
  const bool is_period = StartOfPeriod(transform, 0).has_value();
  if (!is_truncation && !is_period && !transform.starts_with("bucket[")) return {};
  // Each of these transforms gives NULL only for NULL.
  if (!value.cell) return {.may_hold_values = false};
  ValueBounds bounds{.may_hold_nulls = false};
  if (is_truncation && type.id == TypeId::kText) {
    bounds.least = Value::Holding(Value::Kind::kText, *value.cell);
    bounds.greatest = Value::Holding(Value::Kind::kText, *value.cell + '\xFF');
  }
  if (is_period && value.type.width == sizeof(int32_t) && IsDateOrTimestamp(type)) {
    const int64_t period = Load<int32_t>(value.cell->data());
    // Before version 0.11, Iceberg put times before 1970 one period too late.
    bounds.least = InstantAt(StartOfPeriod(transform, period <= 0 ? period - 1 : period).value());
    bounds.greatest =
        Value(Value::Kind::kInstant, Decimal(StartOfPeriod(transform, period + 1).value()) - Decimal(1, -9));
  }
  return bounds;
}

}  // namespace

std::unique_ptr<Source> OpenContent(const ManifestEntry& entry, const TableMetadata& table, Storage& storage,
                                    Context& context) {
  if (!Among(entry.format, {"parquet", "avro", "orc"})) table.Refuse("the file format " + entry.format);
  const auto open = entry.format == "parquet" ? OpenParquet : (entry.format == "avro" ? OpenAvro : OpenOrc);
  std::unique_ptr<Source> source = open(table.Open(entry.path, storage), context);
  source->Fetch({.columns = AllColumns(*source)});
  if (source->EstimateRows() != entry.rows) {
    Fail("{}: its file {} has {}, but the manifest says {}; restore the file", table.name, source->name(),
         Counted(source->EstimateRows(), "row"), WithCommas(entry.rows));
  }
  return source;
}

bool FindPartitionCell(const ManifestEntry& entry, const SchemaField& field, std::optional<std::string>& cell) {
  for (size_t i = 0; i < entry.partition.size(); ++i) {
    if ((*entry.spec)[i].transform != "identity" || (*entry.spec)[i].source_id != field.id) continue;
    const auto& [type, stored] = entry.partition[i];
    cell = stored;
    if (!stored) return true;
    const std::optional<Projection> projection = Projection::Between(type, field);
    if (projection && (!projection->convert || projection->convert(*stored, cell.emplace()))) return true;
    Fail("{}: its manifest gives the partition \"{}\" a value that is no {}; name another @VERSION", entry.path,
         field.name, field.type.Name());
  }
  return false;
}

ValueBounds BoundsInEntry(const ManifestEntry& entry, const SchemaField& column) {
  if (std::optional<std::string> cell; FindPartitionCell(entry, column, cell))
    return ValueBounds::OfConstant(column.type, cell);
  ValueBounds bounds;
  if (const auto found = entry.metrics.find(column.id.value_or(-1));
      found != entry.metrics.end() && column.type.id < TypeId::kJson) {
    const auto& [nulls, lower, upper] = found->second;
    bounds = {.least = DecodeMetric(column.type, lower),
              .greatest = DecodeMetric(column.type, upper),
              .may_hold_nulls = nulls != 0,
              .may_hold_values = nulls != static_cast<int64_t>(entry.rows)};
  }
  for (size_t i = 0; i < entry.partition.size(); ++i) {
    const PartitionField& field = (*entry.spec)[i];
    if (field.source_id == column.id)
      bounds.Narrow(BoundsOfPartition(field.transform, entry.partition[i], column.type));
  }
  return bounds;
}

}  // namespace tieout
