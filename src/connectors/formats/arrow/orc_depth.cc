#include "connectors/formats/arrow/orc_depth.h"

#include <arrow/util/compression.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>

#include "connectors/formats/arrow/orc_messages.h"

namespace tieout {
namespace {

using namespace orc_messages;
using arrow::util::Codec;

enum Compression : uint8_t { kNone, kZlib, kSnappy, kLzo, kLz4, kZstd };

std::unique_ptr<Codec> CodecFor(uint64_t compression) {
  arrow::util::GZipCodecOptions headless;
  headless.gzip_format = arrow::util::GZipFormat::DEFLATE;
  switch (compression) {
    case kZlib: return Unwrap(Codec::Create(arrow::Compression::GZIP, headless));
    case kSnappy: return Unwrap(Codec::Create(arrow::Compression::SNAPPY));
    case kLz4: return Unwrap(Codec::Create(arrow::Compression::LZ4));
    case kZstd: return Unwrap(Codec::Create(arrow::Compression::ZSTD));
    default: return nullptr;
  }
}

int64_t UnpackChunk(Codec& codec, std::string_view chunk, const Buffer& into) {
  const auto* const from = reinterpret_cast<const uint8_t*>(chunk.data());
  auto* const to = reinterpret_cast<uint8_t*>(into.data());
  const auto room = static_cast<int64_t>(into.size());
  // Zstandard is streamed, because its one-shot call must be told the exact output size.
  if (codec.compression_type() == arrow::Compression::ZSTD)
    return Unwrap(Unwrap(codec.MakeDecompressor())->Decompress(std::ssize(chunk), from, room, to)).bytes_written;
  return Unwrap(codec.Decompress(std::ssize(chunk), from, room, to));
}

/// Decompresses a series of chunks. Each has a three-byte header: twice its size, plus one if it is uncompressed.
std::string Unpack(Codec& codec, std::string_view chunks, uint64_t block_size) {
  const Buffer block(std::min<uint64_t>(block_size, 1 << 23));
  std::string whole;
  while (chunks.size() >= 3) {
    const uint32_t header = Load<uint16_t>(chunks.data()) | uint32_t{static_cast<uint8_t>(chunks[2])} << 16;
    const std::string_view chunk = chunks.substr(3, header / 2);
    whole += header % 2 == 1 ? chunk : block.view().substr(0, static_cast<size_t>(UnpackChunk(codec, chunk, block)));
    chunks.remove_prefix(3 + chunk.size());
  }
  return whole;
}

/// Returns the greatest depth of the footer's types. They are numbered in order, starting with the struct of all
/// columns, and each comes before its children.
size_t DepthOfTypes(std::string_view footer) {
  std::map<uint64_t, size_t> depths;
  uint64_t next = 0;
  size_t deepest = 0;
  ForEachMember(footer, [&](uint64_t part, uint64_t /*number*/, std::string_view type) {
    if (part != kTypes) return;
    const size_t depth = depths[next++];
    deepest = std::max(deepest, depth);
    ForEachMember(type, [&](uint64_t member, uint64_t number, std::string_view packed) {
      if (member != kSubtypes) return;
      if (number != 0) depths[number] = depth + 1;
      while (!packed.empty()) depths[TakeVarint(packed)] = depth + 1;
    });
  });
  return std::max<size_t>(deepest, 1) - 1;
}

}  // namespace

size_t OrcTypeDepth(const File& file) {
  if (file.size() == 0) FailFooter();
  // The last byte is the size of the postscript, which follows the footer.
  const uint64_t size = static_cast<uint8_t>(file.Read(file.size() - 1, 1).view().at(0));
  if (size >= file.size()) FailFooter();
  const uint64_t end = file.size() - 1 - size;
  std::map<uint64_t, uint64_t> postscript = {{kBlockSize, 256 << 10}};
  ForEachMember(file.Read(end, size).view(),
                [&](uint64_t member, uint64_t number, std::string_view /*bytes*/) { postscript[member] = number; });
  if (postscript[kFooterLength] > end) FailFooter();
  const Buffer footer = file.Read(end - postscript[kFooterLength], postscript[kFooterLength]);
  if (postscript[kCompression] == kNone) return DepthOfTypes(footer.view());
  const std::unique_ptr<Codec> codec = CodecFor(postscript[kCompression]);
  return codec ? DepthOfTypes(Unpack(*codec, footer.view(), postscript[kBlockSize])) : 0;
}

}  // namespace tieout
