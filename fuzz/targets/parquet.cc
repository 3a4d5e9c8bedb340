// An input is either a whole file, or a column's type and its pages, around which a valid file is built.

#include <arrow/result.h>
#include <arrow/util/compression.h>

#include "connectors/formats/parquet/parquet_source.h"
#include "connectors/formats/parquet/snappy.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/parquet_builder.h"
#include "support/reading.h"
#include "tieout/error.h"

namespace tieout::fuzz {
namespace {

void CompareSnappy(std::string_view bytes) {
  static const auto kLibrary = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  const Buffer block = Buffer::CopyOf(bytes);
  const std::optional<size_t> length = SnappyLength(block.view());
  if (!length) return;
  const Buffer ours(*length);
  const Buffer theirs(*length);
  const bool is_valid =
      kLibrary->Decompress(std::ssize(bytes), block.as<uint8_t>(), std::ssize(theirs), theirs.as<uint8_t>()).ok();
  Require(SnappyDecompress(block.view(), {ours.data(), *length}) == is_valid, "Snappy is judged as by its library");
  Require(!is_valid || ours.view() == theirs.view(), "Snappy gives what its library gives");
}

std::string FileOf(std::string_view input) {
  ParquetColumn column{.physical_type = TakeByte(input) % 8,
                       .converted_type = TakeByte(input) % 23 - 1,
                       .length = TakeByte(input),
                       .precision = TakeByte(input),
                       .scale = TakeByte(input),
                       .is_optional = TakeByte(input) % 2 == 1,
                       .is_snappy = TakeByte(input) % 2 == 1};
  while (!input.empty()) {
    const ParquetPage page{.kind = static_cast<ParquetPage::Kind>(TakeByte(input) % 3),
                           .encoding = TakeByte(input) % 11,
                           .values = TakeByte(input),
                           .nulls = TakeByte(input),
                           .level_bytes = TakeByte(input),
                           // The last page may have any size.
                           .bytes = input.starts_with('\xFF') ? TakeBytes(input, input.size()).substr(1)
                                                              : TakeBytes(input, TakeByte(input))};
    if (column.is_snappy) CompareSnappy(page.bytes);
    column.pages.push_back(page);
  }
  return BuildParquet(column);
}

/// Makes the calls that the sieve and the filters make before any row is read.
void AskShortcuts(const Source& source) {
  if (source.split_count() == 0 || source.EstimateRows() > 4096) return;
  for (const int column : AllColumns(source)) {
    source.BoundsOf({.split = 0, .column = column});
    source.PositionsStoredUnlike({.split = 0, .column = column}, source, {.split = 0, .column = column});
  }
}

}  // namespace

void Parquet(std::string_view input) {
  const auto file = std::make_shared<MemoryFile>(input.starts_with("PAR1") ? std::string(input) : FileOf(input));
  Tuning tuning;
  tuning.batch_rows = 50;
  const std::optional<Rows> by_kernels = TryRows(tuning, [&](Context& context) {
    std::unique_ptr<Source> source = OpenParquet(file, context);
    AskShortcuts(*source);
    return source;
  });
  if (!by_kernels) throw Error("by the page kernels");
  tuning.page_kernels = false;
  const std::optional<Rows> by_arrow = TryRows(tuning, [&](Context& context) { return OpenParquet(file, context); });
  Require(!by_arrow || by_kernels == by_arrow, "the page kernels agree with Arrow's reader");
}

}  // namespace tieout::fuzz
