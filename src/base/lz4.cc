#include "base/lz4.h"

#include <arrow/util/compression.h>

#include <cstdint>
#include <memory>
#include <utility>

#include "base/error.h"

namespace tieout {
namespace {

/// The block codec keeps no state, so all threads share it.
arrow::util::Codec& Lz4Codec() {
  static const std::unique_ptr<arrow::util::Codec> kCodec =
      arrow::util::Codec::Create(arrow::Compression::LZ4).ValueOr(nullptr);
  Ensure(kCodec != nullptr, "Arrow is built with LZ4");
  return *kCodec;
}

}  // namespace

std::string_view CompressLz4(std::string_view bytes, std::string& scratch) {
  const auto size = static_cast<int64_t>(bytes.size());
  const auto* input = reinterpret_cast<const uint8_t*>(bytes.data());
  const int64_t room = Lz4Codec().MaxCompressedLen(size, input);
  if (std::cmp_less(scratch.size(), room)) scratch.resize(static_cast<size_t>(room));
  const arrow::Result<int64_t> written =
      Lz4Codec().Compress(size, input, room, reinterpret_cast<uint8_t*>(scratch.data()));
  Ensure(written.ok(), "LZ4 compresses any bytes");
  return {scratch.data(), static_cast<size_t>(*written)};
}

Buffer DecompressLz4(std::string_view block, size_t size) {
  Buffer bytes(size);
  const arrow::Result<int64_t> written =
      Lz4Codec().Decompress(static_cast<int64_t>(block.size()), reinterpret_cast<const uint8_t*>(block.data()),
                            static_cast<int64_t>(size), bytes.as<uint8_t>());
  Ensure(written.ok() && std::cmp_equal(*written, size), "temporary data reads back as it was written");
  return bytes;
}

}  // namespace tieout
