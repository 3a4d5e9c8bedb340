#include "connectors/formats/text/encoding.h"

#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/text/encoding_detection.h"
#include "connectors/storage/scratch_copy.h"

namespace tieout {
namespace {

class Converter {
 public:
  explicit Converter(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (is_known()) iconv_close(handle_);
  }

  bool is_known() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

  /// Converts from the front of `input`, and leaves a character that is cut off. False at bytes that are none.
  bool Convert(std::string_view& input, std::string& output) {
    // No byte becomes more than a few characters.
    output.resize(12 * input.size() + 16);
    char* from = const_cast<char*>(input.data());
    char* to = output.data();
    size_t from_left = input.size();
    size_t to_left = output.size();
    const bool stopped = iconv(handle_, &from, &from_left, &to, &to_left) == SIZE_MAX && errno == EILSEQ;
    input.remove_prefix(input.size() - from_left);
    output.resize(output.size() - to_left);
    return !stopped;
  }

  /// Some encodings hold a letter back, in case an accent follows.
  std::string Flush() {
    std::array<char, 16> held{};
    char* to = held.data();
    size_t to_left = held.size();
    iconv(handle_, nullptr, nullptr, &to, &to_left);
    return {held.data(), to};
  }

 private:
  iconv_t handle_;
};

/// The five bytes that Windows-1252 leaves out stand for the control characters of their numbers, as in Windows itself.
const std::string& Windows1252(char byte) {
  static const std::array<std::string, 256> kTable = [] {
    std::array<std::string, 256> table;
    Converter converter(kWesternCodePage);
    for (size_t code = 0; code < table.size(); ++code) {
      const auto one = static_cast<char>(code);
      std::string_view input(&one, 1);
      if (!converter.Convert(input, table[code])) AppendCodePoint(table[code], static_cast<char32_t>(code));
    }
    return table;
  }();
  return kTable[static_cast<uint8_t>(byte)];
}

/// As `Converter::Convert`, which would stop at each of those five.
bool ConvertWestern(std::string_view& input, std::string& output) {
  output.clear();
  for (const char byte : std::exchange(input, {})) {
    if (static_cast<uint8_t>(byte) < 0x80) {
      output += byte;
    } else {
      output += Windows1252(byte);
    }
  }
  return true;
}

/// Nothing, and the line, where the bytes are not in that encoding.
std::shared_ptr<File> Transcode(const File& file, const std::string& encoding, uint64_t& line, Context& context) {
  Converter converter(encoding);
  ScratchCopy copy(file, context);
  std::string output;
  line = 1;
  if (!converter.is_known()) return nullptr;
  const bool is_western = encoding == kWesternCodePage;
  for (uint64_t offset = 0; offset < file.size();) {
    const Buffer chunk = file.Read(offset, 64 << 10);
    std::string_view input = chunk.view();
    const bool is_sound = is_western ? ConvertWestern(input, output) : converter.Convert(input, output);
    line += static_cast<uint64_t>(std::ranges::count(output, '\n'));
    if (!is_sound || input.size() == chunk.size()) return nullptr;
    copy.Append(output);
    offset += chunk.size() - input.size();
  }
  copy.Append(converter.Flush());
  return copy.Finish();
}

/// Python's names, among others, which iconv does not know.
std::string IconvName(const std::string& encoding) {
  std::string bare = AsciiLower(encoding);
  std::erase_if(bare, [](char c) { return c == '-' || c == '_'; });
  if (bare == "utf8" || bare == "utf8sig") return "UTF-8";
  if (bare == "cp1252" || bare == "windows1252" || bare == "ansi") return kWesternCodePage;
  if (bare == "latin1" || bare == "macroman") return bare;
  return bare.starts_with("utf") ? "UTF-" + bare.substr(3) : encoding;
}

}  // namespace

std::shared_ptr<File> InUtf8(std::shared_ptr<File> file, const std::string& encoding, std::vector<Note>& notes,
                             Context& context) {
  std::string name = IconvName(encoding);
  const bool lacks_byte_order = name == "UTF-16" || name == "UTF-32";
  const EncodingGuess guess = encoding.empty() || lacks_byte_order ? DetectEncoding(*file) : EncodingGuess();
  if (encoding.empty()) name = guess.name;
  if (lacks_byte_order) name += guess.name.ends_with("BE") ? "BE" : "LE";
  if (name == "UTF-8") return file;
  // A slash would ask iconv to drop or change what it cannot convert.
  if (!encoding.empty() && (name.find('/') != std::string::npos || !Converter(name).is_known()))
    Fail("--encoding {}: no such encoding; some are utf-8, utf-16le, windows-1252, iso-8859-2 and shift_jis", encoding);

  uint64_t line = 0;
  std::shared_ptr<File> copy = Transcode(*file, name, line, context);
  if (!copy && encoding.empty() && !guess.is_certain) copy = Transcode(*file, name = kWesternCodePage, line, context);
  if (!copy)
    Fail("{}:{}: this is not {}; check that the file is whole, or name its encoding with --encoding", file->name(),
         line, name);
  if (encoding.empty()) {
    notes.push_back({"encoding_detected", fmt::format("{}: read as {}{} (--encoding)", file->name(), name,
                                                      guess.is_certain ? "" : ", which is a guess")});
  }
  return copy;
}

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::string MendUtf8(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const char32_t c = TakeCodePoint(text);
    if (c >= kStrayByte) {
      mended += Windows1252(static_cast<char>(c - kStrayByte));
    } else {
      AppendCodePoint(mended, c);
    }
  }
  return mended;
}

}  // namespace tieout
