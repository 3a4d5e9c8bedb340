#include "connectors/formats/avro/avro_file.h"

#include <arrow/util/compression.h>
#include <arrow/util/crc32.h>

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/avro/avro_decoder.h"
#include "connectors/formats/parquet/snappy.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

constexpr size_t kSyncBytes = 16;

/// The block ends with the big-endian CRC-32 of its contents.
Buffer Unsnap(std::string_view block) {
  const std::string_view packed = block.substr(0, block.size() - std::min<size_t>(block.size(), 4));
  const std::optional<size_t> size = SnappyLength(packed);
  Buffer plain(size.value_or(0));
  if (!size || !SnappyDecompress(packed, {plain.data(), plain.size()}) ||
      __builtin_bswap32(Load<uint32_t>(block.data() + packed.size())) !=
          arrow::internal::crc32(0, plain.data(), plain.size())) {
    throw ArrowFailure("a block fails its checksum");
  }
  return plain;
}

std::unique_ptr<arrow::util::Codec> CodecNamed(std::string_view name) {
  if (name != "deflate")
    return Unwrap(arrow::util::Codec::Create(name == "bzip2" ? arrow::Compression::BZ2 : arrow::Compression::ZSTD));
  arrow::util::GZipCodecOptions options;
  options.gzip_format = arrow::util::GZipFormat::DEFLATE;
  return Unwrap(arrow::util::Codec::Create(arrow::Compression::GZIP, options));
}

/// Decompresses a stream whose size is not recorded.
Buffer Inflate(std::string_view block, std::string_view codec) {
  const std::shared_ptr<arrow::util::Decompressor> stream = Unwrap(CodecNamed(codec)->MakeDecompressor());
  std::string plain(4 * block.size() + 1024, '\0');
  size_t size = 0;
  while (!stream->IsFinished()) {
    if (size == plain.size()) plain.resize(2 * size);
    const auto step = Unwrap(stream->Decompress(std::ssize(block), reinterpret_cast<const uint8_t*>(block.data()),
                                                static_cast<int64_t>(plain.size() - size),
                                                reinterpret_cast<uint8_t*>(plain.data() + size)));
    if (step.bytes_read + step.bytes_written == 0 && !stream->IsFinished()) throw ArrowFailure("a block ends early");
    block.remove_prefix(static_cast<size_t>(step.bytes_read));
    size += static_cast<size_t>(step.bytes_written);
  }
  return Buffer::CopyOf({plain.data(), size});
}

}  // namespace

AvroFile::AvroFile(std::shared_ptr<const File> file, const Context& context) : file_(std::move(file)) {
  if (file_->Read(0, kAvroMagic.size()).view() != kAvroMagic) throw ArrowFailure("it does not begin as Avro does");
  const uint64_t header_size = ReadHeader();
  codec_ = Property("avro.codec");
  if (!Among(codec_, {"", "null", "deflate", "snappy", "zstandard", "bzip2"})) {
    Fail("{}: tieout does not read Avro's codec \"{}\"; write it with deflate, snappy, zstandard or bzip2",
         file_->name(), codec_);
  }
  schema_ = ParseAvroSchema(Property("avro.schema"), file_->name());
  FindBlocks(header_size, context);
}

std::string AvroFile::Property(const std::string& name) const {
  const auto found = properties_.find(name);
  return found == properties_.end() ? "" : found->second;
}

uint64_t AvroFile::ReadHeader() {
  // The header does not state its size, so more of the file is read until it is whole.
  for (size_t wanted = 64 << 10;; wanted *= 8) {
    const Buffer head = file_->Read(0, wanted);
    AvroDecoder decoder(head.view().substr(kAvroMagic.size()));
    try {
      while (const uint64_t count = decoder.ItemCount()) {
        for (uint64_t i = 0; i < count; ++i) {
          const std::string name(decoder.Bytes());
          properties_[name] = decoder.Bytes();
        }
      }
      sync_marker_ = decoder.Take(kSyncBytes);
      return head.size() - decoder.rest().size();
    } catch (const ArrowFailure&) {
      if (head.size() < wanted || wanted > (size_t{16} << 20)) throw ArrowFailure("its header is not whole");
    }
  }
}

void AvroFile::FindBlocks(uint64_t offset, const Context& context) {
  constexpr size_t kTwoLongs = 20;
  // Each read takes the marker that ends one block, and the counts that begin the next.
  for (offset -= kSyncBytes;;) {
    context.CheckInterrupt();
    const Buffer joint = file_->Read(offset, kSyncBytes + kTwoLongs);
    if (!joint.view().starts_with(sync_marker_))
      throw ArrowFailure(fmt::format("no block ends at byte {}, as one should", WithCommas(offset)));
    if (joint.size() == kSyncBytes) return;
    AvroDecoder decoder(joint.view().substr(kSyncBytes));
    const int64_t rows = decoder.Long();
    const auto size = static_cast<uint64_t>(decoder.Long());
    offset += joint.size() - decoder.rest().size();
    if (size > file_->size() - offset) throw ArrowFailure("its last block ends early");
    if (rows < 0 || rows > INT32_MAX) throw ArrowFailure("a block has an impossible number of rows");
    const Block block{.offset = offset, .size = size, .rows = static_cast<uint32_t>(rows)};
    if (rows > 0) blocks_.push_back(block);
    if (rows == 0 && size > 0 && !Decompress(block).view().empty()) throw ArrowFailure("a block without rows has data");
    offset += size;
  }
}

Buffer AvroFile::Decompress(const Block& block) const {
  Buffer stored = file_->Read(block.offset, block.size);
  if (codec_.empty() || codec_ == "null") return stored;
  return codec_ == "snappy" ? Unsnap(stored.view()) : Inflate(stored.view(), codec_);
}

}  // namespace tieout
