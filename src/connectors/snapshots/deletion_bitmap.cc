#include "connectors/snapshots/deletion_bitmap.h"

#include <arrow/util/crc32.h>
#include <roaring/roaring.h>

#include <memory>
#include <new>
#include <utility>

#include "base/error.h"

namespace tieout {
namespace {

/// Reads a deletion vector's bitmap, and reports any malformed input as damage. Delta has two layouts, and each is a
/// series of 32-bit Roaring bitmaps, which CRoaring decodes.
class BitmapReader {
 public:
  explicit BitmapReader(const DeletionBitmap& vector) : vector_(&vector), deleted_(vector.file_rows) {}

  std::vector<bool> Read(std::string_view bytes) {
    constexpr uint32_t kPortable = 1681511377;
    constexpr uint32_t kSized = 1681511376;
    rest_ = bytes;
    const auto magic = Next<uint32_t>();
    if (magic == kPortable) {
      for (auto count = Next<uint64_t>(); count > 0; --count) Read32(uint64_t{Next<uint32_t>()} << 32);
    } else {
      // This is the older layout. The example in the Delta protocol writes its first words big-endian.
      Expect(magic == kSized || __builtin_bswap32(magic) == kSized, "its format is unknown");
      const auto count = Next<uint32_t>();
      for (uint64_t high = 0; high < (magic == kSized ? count : __builtin_bswap32(count)); ++high) {
        Take(sizeof(uint32_t));
        Read32(high << 32);
      }
    }
    Expect(count_ == vector_->deleted_rows, "it does not hold as many rows as the table says");
    return std::move(deleted_);
  }

 private:
  void Expect(bool holds, std::string_view otherwise) const { vector_->Expect(holds, otherwise); }

  std::string_view Take(size_t size) {
    Expect(size <= rest_.size(), "it ends early");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  template <typename T>
  T Next() {
    return Load<T>(Take(sizeof(T)).data());
  }

  /// Reads one 32-bit bitmap, and marks its rows as deleted. `base` holds the high 32 bits of their numbers.
  void Read32(uint64_t base) {
    const size_t size = roaring_bitmap_portable_deserialize_size(rest_.data(), rest_.size());
    Expect(size > 0, "it is no Roaring bitmap");
    const std::unique_ptr<roaring_bitmap_t, decltype(&roaring_bitmap_free)> bitmap(
        roaring_bitmap_portable_deserialize_safe(Take(size).data(), size), roaring_bitmap_free);
    if (!bitmap) throw std::bad_alloc();
    // Safe deserialisation only stays within the bytes. The bitmap is not safe to use until it has been validated.
    Expect(roaring_bitmap_internal_validate(bitmap.get(), nullptr), "it is no Roaring bitmap");
    roaring_uint32_iterator_t low;
    for (roaring_iterator_init(bitmap.get(), &low); low.has_value; roaring_uint32_iterator_advance(&low)) {
      const uint64_t row = base + low.current_value;
      Expect(row < deleted_.size() && !deleted_[row], "it names a row twice, or one that the file lacks");
      deleted_[row] = true;
      ++count_;
    }
  }

  const DeletionBitmap* vector_;
  std::string_view rest_;
  std::vector<bool> deleted_;
  uint64_t count_ = 0;
};

}  // namespace

void DeletionBitmap::Expect(bool holds, std::string_view otherwise) const {
  if (!holds) Fail("{} is damaged: {}; restore it, or name another @VERSION", place, otherwise);
}

std::vector<bool> DeletionBitmap::Decode(std::string_view bytes) const { return BitmapReader(*this).Read(bytes); }

std::vector<bool> DeletionBitmap::ReadFrom(const File& file, uint64_t offset, uint64_t size) const {
  // The size and the checksum around the bitmap are big-endian.
  const Buffer framed = file.Read(offset, std::min(size, file.size()) + 8);
  Expect(framed.size() >= 8 && framed.size() - 8 == size, "it ends early");
  const std::string_view bitmap = framed.view().substr(4, size);
  const auto word_at = [&](size_t at) { return __builtin_bswap32(Load<uint32_t>(framed.data() + at)); };
  Expect(word_at(0) == size && word_at(4 + size) == arrow::internal::crc32(0, bitmap.data(), bitmap.size()),
         "its size or checksum is wrong");
  return Decode(bitmap);
}

}  // namespace tieout
