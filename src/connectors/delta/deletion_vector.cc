#include "connectors/delta/deletion_vector.h"

#include <arrow/util/crc32.h>
#include <roaring/roaring.h>

#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "base/error.h"
#include "values/cell.h"

namespace tieout {
namespace {

std::optional<std::string> DecodeZ85(std::string_view text) {
  constexpr std::string_view kDigits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
  if (text.size() % 5 != 0 || text.find_first_not_of(kDigits) != std::string_view::npos) return std::nullopt;
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(5)) {
    uint32_t word = 0;
    for (const char digit : text.substr(0, 5)) word = word * 85 + static_cast<uint32_t>(kDigits.find(digit));
    AppendRaw(bytes, __builtin_bswap32(word));
  }
  return bytes;
}

/// Reads a deletion vector's bitmap, and reports any malformed input as damage. Delta has two layouts, and each is a
/// series of 32-bit Roaring bitmaps, which CRoaring decodes.
class BitmapReader {
 public:
  BitmapReader(std::string place, uint64_t file_rows) : place_(std::move(place)), deleted_(file_rows) {}

  std::vector<bool> Read(std::string_view bytes, uint64_t expected_rows) {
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
    Expect(count_ == expected_rows, "it does not hold as many rows as the log says");
    return std::move(deleted_);
  }

  void Expect(bool holds, std::string_view otherwise) const {
    if (!holds) Fail("{} is damaged: {}; restore it, or name another @VERSION", place_, otherwise);
  }

 private:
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

  std::string place_;
  std::string_view rest_;
  std::vector<bool> deleted_;
  uint64_t count_ = 0;
};

}  // namespace

std::string DeletionVectorFileName(std::string_view written, const std::string& table) {
  constexpr size_t kUuidDigits = 20;
  const size_t prefix = written.size() - kUuidDigits;
  const std::optional<std::string> uuid =
      written.size() < kUuidDigits ? std::nullopt : DecodeZ85(written.substr(prefix));
  if (!uuid) Fail("{}: the Delta log is damaged, for \"{}\" names no deletion vector; restore it", table, written);
  return PathIn(written.substr(0, prefix), "deletion_vector_" + PrintCell(Type::Of(TypeId::kUuid), *uuid) + ".bin");
}

std::vector<bool> ReadDeletedRows(const DeletionVector& vector, const std::string& data_file, uint64_t file_rows,
                                  Storage& storage) {
  const std::string place =
      fmt::format("{}: its deletion vector in {}", data_file, vector.path.empty() ? "the log" : vector.path);
  BitmapReader reader(place, file_rows);
  if (vector.path.empty()) return reader.Read(DecodeZ85(vector.text).value_or(""), vector.rows);

  const std::shared_ptr<File> file = storage.TryOpen(vector.path);
  if (!file) Fail("{} is missing; if VACUUM removed it, name a later @VERSION", place);
  reader.Expect(file->Read(0, 1).view() == "\1", "its format is unknown");
  // The size and the checksum around the bitmap are big-endian.
  const Buffer framed = file->Read(vector.offset, std::min(vector.size, file->size()) + 8);
  reader.Expect(framed.size() >= 8 && framed.size() - 8 == vector.size, "it ends early");
  const std::string_view bitmap = framed.view().substr(4, vector.size);
  const auto word_at = [&](size_t offset) { return __builtin_bswap32(Load<uint32_t>(framed.data() + offset)); };
  reader.Expect(
      word_at(0) == vector.size && word_at(4 + vector.size) == arrow::internal::crc32(0, bitmap.data(), bitmap.size()),
      "its size or checksum is wrong");
  return reader.Read(bitmap, vector.rows);
}

}  // namespace tieout
