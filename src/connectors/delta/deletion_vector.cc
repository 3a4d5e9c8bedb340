#include "connectors/delta/deletion_vector.h"

#include <arrow/util/crc32.h>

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

/// Reads Delta's 64-bit Roaring bitmaps. Whatever goes wrong, it is the fault of the bytes.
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
      // The older layout, which the protocol's own example has with its first words big-endian.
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

  static bool Bit(std::string_view bits, size_t place) { return ((bits[place / 8] >> (place % 8)) & 1) != 0; }

  void Delete(uint64_t row) {
    Expect(row < deleted_.size() && !deleted_[row], "it names a row twice, or one that the file lacks");
    deleted_[row] = true;
    ++count_;
  }

  /// Containers of 65,536 rows each, which are runs, sorted arrays or plain bits.
  void Read32(uint64_t base) {
    constexpr uint32_t kWithoutRuns = 12346;
    constexpr uint32_t kWithRuns = 12347;
    constexpr size_t kLargestArray = 4096;
    const auto cookie = Next<uint32_t>();
    const bool has_runs = (cookie & 0xFFFF) == kWithRuns;
    Expect(has_runs || cookie == kWithoutRuns, "it is no Roaring bitmap");
    const size_t containers = has_runs ? (cookie >> 16) + 1 : Next<uint32_t>();
    const std::string_view are_runs = Take(has_runs ? (containers + 7) / 8 : 0);
    const std::string_view headers = Take(4 * containers);
    const bool has_offsets = !has_runs || containers >= 4;
    Take(has_offsets ? 4 * containers : 0);
    for (size_t container = 0; container < containers; ++container) {
      const uint64_t first = base + (uint64_t{Load<uint16_t>(&headers[4 * container])} << 16);
      const size_t rows = Load<uint16_t>(&headers[4 * container + 2]) + size_t{1};
      if (has_runs && Bit(are_runs, container)) {
        for (auto runs = Next<uint16_t>(); runs > 0; --runs) {
          const uint64_t start = first + Next<uint16_t>();
          for (uint64_t row = start, last = start + Next<uint16_t>(); row <= last; ++row) Delete(row);
        }
      } else if (rows <= kLargestArray) {
        for (size_t i = 0; i < rows; ++i) Delete(first + Next<uint16_t>());
      } else {
        const std::string_view bits = Take(8192);
        for (size_t row = 0; row < 8 * bits.size(); ++row) {
          if (Bit(bits, row)) Delete(first + row);
        }
      }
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
