#include "connectors/delta/deletion_vector.h"

#include <memory>
#include <optional>

#include "base/error.h"
#include "connectors/snapshots/deletion_bitmap.h"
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
  const DeletionBitmap bitmap{.place = place, .file_rows = file_rows, .deleted_rows = vector.rows};
  if (vector.path.empty()) return bitmap.Decode(DecodeZ85(vector.text).value_or(""));

  const std::shared_ptr<File> file = storage.TryOpen(vector.path);
  if (!file) Fail("{} is missing; if VACUUM removed it, name a later @VERSION", place);
  bitmap.Expect(file->Read(0, 1).view() == "\1", "its format is unknown");
  return bitmap.ReadFrom(*file, vector.offset, vector.size);
}

}  // namespace tieout
