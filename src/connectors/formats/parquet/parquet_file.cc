#include "connectors/formats/parquet/parquet_file.h"

#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/arrow/annotations.h"
#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/formats/parquet/page_pool.h"
#include "connectors/formats/parquet/plain_values.h"
#include "connectors/formats/parquet/schema_depth.h"
#include "connectors/storage/allocation_failure.h"
#include "connectors/storage/arrow_file.h"
#include "connectors/storage/arrow_status.h"
#include "source/source.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

std::shared_ptr<parquet::arrow::FileReader> OpenArrowReader(const std::shared_ptr<const File>& file,
                                                            PagePool& page_pool, PagePool& array_pool,
                                                            std::shared_ptr<parquet::FileMetaData> metadata,
                                                            size_t batch_rows, arrow::TimeUnit::type int96_unit) {
  parquet::ReaderProperties pages(&page_pool);
  pages.enable_buffered_stream();
  pages.set_buffer_size(64 << 10);
  pages.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties arrays(/*use_threads=*/false);
  arrays.set_pre_buffer(false);
  arrays.set_batch_size(static_cast<int64_t>(batch_rows));
  arrays.set_arrow_extensions_enabled(true);
  arrays.set_coerce_int96_timestamp_unit(int96_unit);
  return Unwrap(parquet::arrow::FileReader::Make(
      &array_pool, parquet::ParquetFileReader::Open(AsArrowFile(file), pages, std::move(metadata)), arrays));
}

int64_t MostInPage(const parquet::ColumnChunkMetaData& chunk, const parquet::ColumnDescriptor& /*leaf*/) {
  return std::max(chunk.total_compressed_size(), chunk.total_uncompressed_size());
}

/// Returns an upper bound on the bytes of an array decoded from a chunk. Every value may be as long as the longest, a
/// NULL takes its type's width, and arrays grow by doubling.
int64_t MostInArray(const parquet::ColumnChunkMetaData& chunk, const parquet::ColumnDescriptor& leaf) {
  constexpr int64_t kWidestNumber = 32;
  const Int128 longest = Int128{MostInPage(chunk, leaf)} + leaf.type_length() + kWidestNumber;
  return static_cast<int64_t>(std::clamp<Int128>(longest * chunk.num_values(), 0, INT64_MAX / 2)) * 2;
}

/// Returns a pool that is limited by the largest chunk in `footer`. It has no limit until the footer has been read.
std::shared_ptr<PagePool> PoolFor(const std::shared_ptr<parquet::FileMetaData>& footer, decltype(&MostInPage) most) {
  return std::make_shared<PagePool>([&footer, most] {
    int64_t bytes = footer ? 0 : INT64_MAX;
    for (int group = 0; footer && group < footer->num_row_groups(); ++group) {
      const std::unique_ptr<parquet::RowGroupMetaData> chunks = footer->RowGroup(group);
      for (int leaf = 0; leaf < std::min(chunks->num_columns(), footer->num_columns()); ++leaf)
        bytes = std::max(bytes, most(*chunks->ColumnChunk(leaf), *footer->schema()->Column(leaf)));
    }
    return bytes;
  });
}

void CollectLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) CollectLeaves(child, leaves);
}

/// Widens the INT96 timestamps in `type` to the 16 bytes that they need, and returns whether there are any. It takes
/// the leaves of `type` off the front of `leaves`.
bool WidenInt96(Type& type, const parquet::SchemaDescriptor& schema, std::span<const int>& leaves) {
  bool found = false;
  for (Field& child : type.children) found |= WidenInt96(child.type, schema, leaves);
  if (type.is_nested() || leaves.empty()) return found;
  found = schema.Column(leaves.front())->physical_type() == parquet::Type::INT96;
  leaves = leaves.subspan(1);
  if (found) type.width = sizeof(Int128);
  return found;
}

}  // namespace

ParquetFile::ParquetFile(std::shared_ptr<const File> file, size_t batch_rows)
    : file_(std::move(file)), page_pool_(PoolFor(metadata_, MostInPage)), array_pool_(PoolFor(metadata_, MostInArray)) {
  const Buffer tail = file_->Read(file_->size() - std::min<uint64_t>(file_->size(), 4), 4);
  if (tail.view() == "PARE") Fail("{} is an encrypted Parquet file; compare a decrypted copy", file_->name());
  if (tail.view() != "PAR1") {
    Fail(
        "{} has no Parquet footer: it is truncated, still being written, or not Parquet; copy it again, or name its "
        "format with {}",
        file_->name(), "format"_option);
  }
  // A list or a map takes two levels of groups in the schema.
  if (SchemaDepth(*file_) > 2 * kDeepestType + 1) FailTooDeep(file_->name());
  Explaining([] { return "the footer"; },
             [&] {
               arrow_reader_ =
                   OpenArrowReader(file_, *page_pool_, *array_pool_, nullptr, batch_rows, arrow::TimeUnit::NANO);
               metadata_ = arrow_reader_->parquet_reader()->metadata();
               calendar_ = SparkCalendar(*metadata_);
               ReadSchema();
               if (std::ranges::any_of(
                       layouts_, [](const Layout& layout) { return layout.has_legacy_time && !layout.is_flat; })) {
                 coarse_arrow_reader_ =
                     OpenArrowReader(file_, *page_pool_, *array_pool_, metadata_, batch_rows, arrow::TimeUnit::MILLI);
               }
             });
  RefuseRepeatedNames(fields_, file_->name());
}

void ParquetFile::ReadSchema() {
  const parquet::SchemaDescriptor& schema = *metadata_->schema();
  RefuseTooManyColumns(arrow_reader_->manifest().schema_fields.size(), file_->name());
  for (const parquet::arrow::SchemaField& top : arrow_reader_->manifest().schema_fields) {
    RefuseDeepType(*top.field->type(), file_->name());
    Field field{.name = top.field->name(),
                .type = TypeFromArrow(*top.field->type()),
                .extension = ExtensionsOf(*top.field),
                .id = FieldIdOf(*top.field)};
    Layout layout;
    CollectLeaves(top, layout.leaves);
    std::span<const int> leaves = layout.leaves;
    layout.has_legacy_time = WidenInt96(field.type, schema, leaves);
    if (top.is_leaf()) {
      const parquet::ColumnDescriptor& leaf = *schema.Column(top.column_index);
      if (leaf.logical_type()->is_interval()) {
        field.type = Type::Of(TypeId::kInterval);
        layout.has_legacy_time = true;
      }
      layout.is_flat = leaf.max_repetition_level() == 0 && PlainValues::Handles(leaf, field.type);
    }
    fields_.push_back(std::move(field));
    layouts_.push_back(std::move(layout));
  }
}

void ParquetFile::Explaining(const std::function<std::string()>& place, const std::function<void()>& read) const {
  const auto fail = [&](const std::exception& error) {
    RethrowIfOutOfMemory(error);
    file_->CheckUnchanged();
    Fail("{}: cannot read {}: {}; if the Parquet file is damaged, copy or write it again", file_->name(), place(),
         Trim(error.what()));
  };
  try {
    read();
  } catch (const parquet::ParquetException& error) {
    fail(error);
  } catch (const ArrowFailure& error) {
    fail(error);
  }
}

}  // namespace tieout
