#include "connectors/formats/csv/padding.h"

#include <string>

#include "connectors/storage/scratch_copy.h"

namespace tieout {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

/// Copies CSV a byte at a time, leaving out the first space after each separator.
class Unpadder {
 public:
  explicit Unpadder(char separator) : separator_(separator) {}

  void Add(char c, std::string& output) {
    const bool ends_field = c == separator_ || c == '\n' || c == '\r';
    if (place_ == Place::kAfterSeparator && c == ' ') {
      ++padded_;
      place_ = Place::kFieldStart;
      return;
    }
    bare_ += static_cast<size_t>(place_ == Place::kAfterSeparator && !ends_field && c != '"');
    output += c;
    if (place_ == Place::kInQuotes) {
      // A doubled quote closes the field and opens it again.
      if (c == '"') place_ = Place::kFieldStart;
    } else if (ends_field) {
      place_ = c == separator_ ? Place::kAfterSeparator : Place::kFieldStart;
    } else {
      place_ = c == '"' && place_ != Place::kInField ? Place::kInQuotes : Place::kInField;
    }
  }

  size_t padded() const { return padded_; }
  /// Returns how many separators were followed directly by an unquoted field, with no space between.
  size_t bare() const { return bare_; }

 private:
  enum class Place : uint8_t { kFieldStart, kAfterSeparator, kInField, kInQuotes };

  char separator_;
  Place place_ = Place::kFieldStart;
  size_t padded_ = 0;
  size_t bare_ = 0;
};

}  // namespace

bool IsPadded(const File& file, const CsvDialect& dialect) {
  const Buffer sample = file.Read(dialect.offset, kChunkBytes);
  Unpadder unpadder(dialect.conventions.syntax.separator);
  std::string output;
  for (const char c : sample.view()) {
    unpadder.Add(c, output);
    if (unpadder.bare() > 0 || (c == '\n' && unpadder.padded() == 0)) return false;
  }
  return unpadder.padded() > 0 && dialect.conventions.syntax.separator != ' ';
}

std::shared_ptr<File> WithoutPadding(const File& file, const CsvDialect& dialect, Context& context) {
  ScratchCopy copy(file, context);
  Unpadder unpadder(dialect.conventions.syntax.separator);
  std::string output;
  for (uint64_t offset = 0; offset < file.size(); output.clear()) {
    const Buffer chunk = file.Read(offset, kChunkBytes);
    for (const char c : chunk.view()) offset++ < dialect.offset ? output.push_back(c) : unpadder.Add(c, output);
    copy.Append(output);
  }
  return copy.Finish();
}

}  // namespace tieout
