#include "connectors/formats/parquet/other_encodings.h"

#include <parquet/encoding.h>
#include <parquet/schema.h>

#include <string>
#include <type_traits>

#include "connectors/formats/parquet/page_pool.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

template <typename Physical>
Buffer Decode(const parquet::ColumnDescriptor& leaf, int encoding, std::string_view bytes, size_t count) {
  using Stored = typename Physical::c_type;
  // Each value has a length prefix, and can be as long as the page by repeating parts of earlier values.
  PagePool pool([&] { return static_cast<int64_t>(count * (sizeof(int32_t) + bytes.size())); });
  const auto decoder =
      parquet::MakeTypedDecoder<Physical>(static_cast<parquet::Encoding::type>(encoding), &leaf, &pool);
  decoder->SetData(static_cast<int>(count), reinterpret_cast<const uint8_t*>(bytes.data()),
                   static_cast<int>(bytes.size()));
  Buffer values(count * sizeof(Stored));
  if (decoder->Decode(values.as<Stored>(), static_cast<int>(count)) != static_cast<int>(count)) {
    throw ArrowFailure("a page holds fewer values than its header says");
  }
  if constexpr (std::is_same_v<Stored, parquet::ByteArray> || std::is_same_v<Stored, parquet::FixedLenByteArray>) {
    std::string plain;
    for (size_t i = 0; i < count; ++i) {
      const Stored& value = values.as<Stored>()[i];
      auto size = static_cast<uint32_t>(leaf.type_length());
      if constexpr (std::is_same_v<Stored, parquet::ByteArray>) AppendRaw(plain, size = value.len);
      plain.append(reinterpret_cast<const char*>(value.ptr), size);
    }
    return Buffer::CopyOf(plain);
  }
  return values;
}

}  // namespace

Buffer DecodeToPlain(const parquet::ColumnDescriptor& leaf, int encoding, std::string_view bytes, size_t count) {
  if (count == 0) return Buffer(0);
  switch (leaf.physical_type()) {
    case parquet::Type::BOOLEAN: return Decode<parquet::BooleanType>(leaf, encoding, bytes, count);
    case parquet::Type::INT32: return Decode<parquet::Int32Type>(leaf, encoding, bytes, count);
    case parquet::Type::INT64: return Decode<parquet::Int64Type>(leaf, encoding, bytes, count);
    case parquet::Type::FLOAT: return Decode<parquet::FloatType>(leaf, encoding, bytes, count);
    case parquet::Type::DOUBLE: return Decode<parquet::DoubleType>(leaf, encoding, bytes, count);
    case parquet::Type::BYTE_ARRAY: return Decode<parquet::ByteArrayType>(leaf, encoding, bytes, count);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY: return Decode<parquet::FLBAType>(leaf, encoding, bytes, count);
    default: throw ArrowFailure("INT96 values have an encoding that the format does not allow");
  }
}

}  // namespace tieout
