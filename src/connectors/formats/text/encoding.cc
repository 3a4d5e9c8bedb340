#include "connectors/formats/text/encoding.h"

#include <iconv.h>
#include <simdjson.h>
#include <uchardet.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/storage/scratch_copy.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;

constexpr const char* kWestern = "WINDOWS-1252";
constexpr size_t kSampleBytes = 1 << 20;

/// Owns an iconv descriptor that converts to UTF-8.
class Converter {
 public:
  explicit Converter(const std::string& encoding)
      : encoding_(encoding), handle_(iconv_open("UTF-8", encoding.c_str())) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (is_known()) iconv_close(handle_);
  }

  bool is_known() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

  /// Converts `input` up to an invalid or incomplete character, and leaves the rest in it.
  std::string Convert(std::string_view& input, bool is_last) {
    // No byte becomes more than a few characters.
    std::string output(12 * input.size() + 16, 0);
    char* from = const_cast<char*>(input.data());
    char* to = output.data();
    size_t from_left = input.size();
    size_t to_left = output.size();
    while (is_known() && iconv(handle_, &from, &from_left, &to, &to_left) == SIZE_MAX && encoding_ == kWestern) {
      // iconv refuses five bytes that Windows reads as the control characters U+0081 to U+009D.
      *to++ = '\xC2', *to++ = *from++;
      to_left -= 2, --from_left;
    }
    // Some encodings hold a letter back in case an accent follows.
    if (is_known() && is_last) iconv(handle_, nullptr, nullptr, &to, &to_left);
    input.remove_prefix(input.size() - from_left);
    output.resize(output.size() - to_left);
    return output;
  }

 private:
  std::string encoding_;
  iconv_t handle_;
};

/// Returns the name of a UTF-16 or UTF-32 encoding, or "" if the sample has another. uchardet recognizes UTF-16 only by
/// its byte-order mark, so without a mark the first line break or brace shows the byte order.
std::string DetectWideEncoding(std::string_view sample, bool needs_mark) {
  if (sample.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (sample.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (sample.starts_with("\xFF\xFE") || sample.starts_with("\xFE\xFF"))
    return sample[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE";
  for (size_t at = 0; !needs_mark && sample.size() % 2 == 0 && at < std::min<size_t>(sample.size(), 1 << 16); at += 2) {
    const std::string_view unit = sample.substr(at, 2);
    if (Among(unit, {"\n\0"sv, "\r\0"sv, "{\0"sv})) return "UTF-16LE";
    if (Among(unit, {"\0\n"sv, "\0\r"sv, "\0{"sv})) return "UTF-16BE";
  }
  return "";
}

/// Returns whether the sample has at least as many valid multibyte characters as stray bytes. Text in a code page forms
/// such characters only by chance, so a sample like that is damaged UTF-8.
bool IsMostlyUtf8(std::string_view sample) {
  int64_t balance = 0;
  for (const char32_t c : CodePoints(sample)) balance += c < 0x80 ? 0 : (c < kStrayByte ? 1 : -1);
  return balance >= 0;
}

std::string DetectNarrowEncoding(std::string_view sample) {
  // The sample may end within a character.
  while (sample.size() > kSampleBytes - 4 && !IsAscii(sample.substr(sample.size() - 1))) sample.remove_suffix(1);
  if (ByteOrderMarkSize(sample) > 0 || IsUtf8(sample) || IsMostlyUtf8(sample)) return std::string(kUtf8);
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  // uchardet gives one of these names to about one Western table in five, since a table holds little prose.
  return Among(name, {"", "ASCII", "UTF-8", "ISO-8859-1", "ISO-8859-3", "ISO-8859-4", "ISO-8859-10", "ISO-8859-15",
                      "ISO-8859-16", "IBM852", "IBM865", "MAC-CENTRALEUROPE"})
             ? kWestern
             : name;
}

/// Translates the names that Python and Windows use into iconv's.
std::string IconvName(const std::string& encoding) {
  std::string bare = AsciiLower(encoding);
  std::erase_if(bare, [](char c) { return c == '-' || c == '_'; });
  if (bare == "utf8" || bare == "utf8sig") return std::string(kUtf8);
  if (bare == "cp1252" || bare == "windows1252" || bare == "ansi") return kWestern;
  if (bare == "latin1" || bare == "macroman") return bare;
  return bare.starts_with("utf") ? "UTF-" + bare.substr(3) : encoding;
}

std::shared_ptr<File> Transcode(const File& file, const std::string& encoding, Context& context) {
  Converter converter(encoding);
  ScratchCopy copy(file, context);
  for (uint64_t offset = 0, line = 1; offset < file.size();) {
    const Buffer chunk = file.Read(offset, 64 << 10);
    std::string_view input = chunk.view();
    const std::string output = converter.Convert(input, offset + chunk.size() == file.size());
    if (input.size() == chunk.size()) {
      Fail("{}:{}: this is not {}; check that the file is whole, or name its encoding with {}", file.name(), line,
           encoding, "encoding"_option);
    }
    line += static_cast<uint64_t>(std::ranges::count(output, '\n'));
    copy.Append(output);
    offset += chunk.size() - input.size();
  }
  return copy.Finish();
}

}  // namespace

std::shared_ptr<File> InUtf8(std::shared_ptr<File> file, const ReadOptions& options, std::vector<Note>& notes,
                             Context& context) {
  const std::string& encoding = options.encoding;
  const Buffer sample = file->Read(0, kSampleBytes);
  // bcp writes empty text as a zero byte, which looks like UTF-16 beside a line break.
  const std::string wide = DetectWideEncoding(sample.view(), encoding.empty() && options.dialect == "bcp");
  std::string name = IconvName(encoding);
  if (name.empty()) name = wide.empty() ? DetectNarrowEncoding(sample.view()) : wide;
  if (name == "UTF-16" || name == "UTF-32") name += wide.ends_with("BE") ? "BE" : "LE";
  if (name == kUtf8) return file;
  if (encoding.empty()) notes.push_back(EncodingNote(file->name(), name));
  // A slash would ask iconv to drop or change what it cannot convert.
  if (!encoding.empty() && (name.find('/') != std::string::npos || !Converter(name).is_known())) {
    Fail("{} {}: no such encoding; some are utf-8, utf-16le, windows-1252, iso-8859-2 and shift_jis", "encoding"_option,
         encoding);
  }
  return Transcode(*file, name, context);
}

std::string DetectLateEncoding(const File& file) {
  for (uint64_t offset = 0; offset < file.size(); offset += kSampleBytes) {
    const Buffer bytes = file.Read(offset, kSampleBytes);
    const auto first =
        std::ranges::find_if(bytes.view(), [](char c) { return (c & 0x80) != 0; }) - bytes.view().begin();
    if (std::cmp_less(first, bytes.size())) return DetectNarrowEncoding(file.Read(offset + first, kSampleBytes).view());
  }
  return std::string(kUtf8);
}

Note EncodingNote(const std::string& file_name, const std::string& encoding) {
  return MakeNote("encoding_detected",
                  Message::Format("{}: read as {}{} ({})", file_name, encoding,
                                  encoding.starts_with("UTF") ? "" : ", which is a guess", "encoding"_option));
}

std::optional<std::string> ToUtf8(std::string_view text, const std::string& encoding) {
  if (IsAscii(text)) return std::string(text);
  std::string converted = Converter(encoding).Convert(text, true);
  return text.empty() ? std::optional(std::move(converted)) : std::nullopt;
}

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

}  // namespace tieout
