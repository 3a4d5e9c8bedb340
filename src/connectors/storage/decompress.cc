#include "connectors/storage/decompress.h"

#include <arrow/io/compressed.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "connectors/storage/allocation_failure.h"
#include "connectors/storage/arrow_file.h"
#include "connectors/storage/arrow_status.h"
#include "connectors/storage/gzip.h"
#include "connectors/storage/scratch_copy.h"

namespace tieout {
namespace {

struct Compression {
  std::string_view name;
  std::string_view ending;
  std::string_view signature;
  arrow::Compression::type codec;
};

constexpr std::array<Compression, 4> kCompressions = {{
    {"gzip", ".gz", "\x1f\x8b", arrow::Compression::GZIP},
    {"zstd", ".zst", "\x28\xb5\x2f\xfd", arrow::Compression::ZSTD},
    {"bzip2", ".bz2", "BZh", arrow::Compression::BZ2},
    {"lz4", ".lz4", "\x04\x22\x4d\x18", arrow::Compression::LZ4_FRAME},
}};

const Compression* Detect(const File& file) {
  const Buffer bytes = file.Read(0, 10);
  const std::string_view head = bytes.view();
  // A stream that is cut off within its first bytes could pass for a text header without rows, so the name decides.
  for (const Compression& compression : kCompressions) {
    const bool is_stub = !head.empty() && head.size() < 10 && compression.signature.starts_with(head.substr(0, 2));
    if (is_stub && AsciiLower(file.name()).ends_with(compression.ending)) return &compression;
  }
  // A text header could also begin with BZh, but would not go on with the magic of a first block or an empty stream.
  if (head.starts_with("BZh") && !head.ends_with("1AY&SY") && !head.ends_with("\x17rE8P\x90")) return nullptr;
  // Parallel zstd begins its output with a skippable frame.
  if (head.size() > 4 && (head[0] & 0xF0) == 0x50 && head.substr(1).starts_with("\x2a\x4d\x18"))
    return &kCompressions[1];
  const auto* const found = std::ranges::find_if(
      kCompressions, [&](const Compression& compression) { return head.starts_with(compression.signature); });
  return found == kCompressions.end() ? nullptr : found;
}

}  // namespace

bool IsCompressed(const File& file) { return Detect(file) != nullptr; }

void DecompressInPieces(const std::shared_ptr<File>& file, const std::function<void(std::string_view)>& visit) {
  const Compression* compression = Detect(*file);
  if (compression == nullptr) FailChanged(file->name());
  try {
    if (compression->codec == arrow::Compression::GZIP) return Gunzip(*file, visit);
    const std::unique_ptr<arrow::util::Codec> codec = Unwrap(arrow::util::Codec::Create(compression->codec));
    const auto stream = Unwrap(arrow::io::CompressedInputStream::Make(codec.get(), AsArrowFile(file)));
    const Buffer chunk(256 << 10);
    while (const int64_t size = Unwrap(stream->Read(static_cast<int64_t>(chunk.size()), chunk.data())))
      visit({chunk.data(), static_cast<size_t>(size)});
  } catch (const ArrowFailure& failure) {
    RethrowIfOutOfMemory(failure);
    file->CheckUnchanged();
    Fail("{}: this {} stream is damaged or cut short ({}); copy or write the file again", file->name(),
         compression->name, Trim(failure.what()));
  }
}

std::shared_ptr<File> Decompress(const std::shared_ptr<File>& file, Context& context) {
  if (!IsCompressed(*file)) return file;
  ScratchCopy copy(*file, context);
  DecompressInPieces(file, [&](std::string_view piece) { copy.Append(piece); });
  return copy.Finish();
}

}  // namespace tieout
