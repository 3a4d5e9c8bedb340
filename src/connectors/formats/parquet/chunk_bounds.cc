#include "connectors/formats/parquet/chunk_bounds.h"

#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <cmath>

#include "connectors/formats/parquet/plain_values.h"
#include "values/column.h"
#include "values/floats.h"

namespace tieout {
namespace {

/// Decodes a minimum or maximum. It is stored as a PLAIN value, but without a byte array's length prefix.
std::string DecodeBound(const parquet::ColumnDescriptor& leaf, const Type& type, const std::string& encoded) {
  if (type.width == 0) return encoded;
  std::string plain;
  if (leaf.physical_type() == parquet::Type::BYTE_ARRAY) AppendRaw(plain, static_cast<uint32_t>(encoded.size()));
  return std::string(PlainValues(leaf, type).ReadAll(Buffer::CopyOf(plain + encoded), 1).Cell(0));
}

bool HoldsBytes(const parquet::ColumnDescriptor& leaf) {
  return leaf.physical_type() == parquet::Type::BYTE_ARRAY ||
         leaf.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY;
}

/// Returns whether the writer is an Arrow release with unreliable statistics for text. Given dictionary arrays, Arrow
/// before 11 took the bounds from the first array alone, and before 6 it counted no NULLs.
bool IsEarlyArrow(const parquet::ApplicationVersion& writer) {
  return writer.application_.starts_with("parquet-cpp") && writer.version.major < 11;
}

}  // namespace

ColumnBounds BoundsOfChunk(const ParquetFile& file, int row_group, int column) {
  const ParquetFile::Layout& layout = file.layout(column);
  if (!layout.is_flat || layout.has_legacy_time) return {};
  const parquet::ColumnDescriptor& leaf = *file.metadata().schema()->Column(layout.leaves[0]);
  if (HoldsBytes(leaf) && IsEarlyArrow(file.metadata().writer_version())) return {};
  const std::unique_ptr<parquet::ColumnChunkMetaData> chunk =
      file.metadata().RowGroup(row_group)->ColumnChunk(layout.leaves[0]);
  const std::shared_ptr<parquet::Statistics> statistics = chunk->is_stats_set() ? chunk->statistics() : nullptr;
  if (!statistics) return {};

  ColumnBounds bounds;
  if (statistics->HasNullCount()) {
    bounds.may_hold_nulls = statistics->null_count() != 0;
    bounds.may_hold_values = statistics->null_count() != chunk->num_values();
    if (statistics->null_count() >= 0 && statistics->null_count() <= chunk->num_values())
      bounds.nulls = statistics->null_count();
  }
  const Type& type = file.fields()[static_cast<size_t>(column)].type;
  if (!statistics->HasMinMax() || type.id == TypeId::kJson) return bounds;
  // Releases of parquet-mr, Arrow, Polars and ClickHouse have all ordered these by their bytes, and not by value.
  if (type.id == TypeId::kDecimal && HoldsBytes(leaf)) return bounds;
  std::string least = DecodeBound(leaf, type, statistics->EncodeMin());
  if (file.calendar().MayHoldJulian(type) && IsBeforeGregorian(type, least)) return bounds;
  // Statistics leave NaN out, or are spoiled by it.
  if (type.id != TypeId::kFloat) bounds.greatest = DecodeBound(leaf, type, statistics->EncodeMax());
  if (type.id != TypeId::kFloat || !std::isnan(Float::FromBytes(least).value)) bounds.least = std::move(least);
  return bounds;
}

}  // namespace tieout
