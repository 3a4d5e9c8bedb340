#include "connectors/formats/text/encoding_detection.h"

#include <uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/text/encoding.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;

/// Separators and line breaks are ASCII, whose other byte is zero.
std::string WideEncodingOf(std::string_view head) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kMarks = {
      {{"\xFF\xFE\0\0"sv, "UTF-32LE"},
       {"\0\0\xFE\xFF"sv, "UTF-32BE"},
       {"\xFF\xFE"sv, "UTF-16LE"},
       {"\xFE\xFF"sv, "UTF-16BE"}}};
  for (const auto& [mark, name] : kMarks) {
    if (head.starts_with(mark)) return std::string(name);
  }
  head = head.substr(0, 4096);
  std::array<size_t, 2> zeros = {};
  for (size_t at = 0; at < head.size(); ++at) zeros[at % 2] += static_cast<size_t>(head[at] == '\0');
  const size_t most = std::max(zeros[0], zeros[1]);
  if (8 * most <= head.size() || 8 * std::min(zeros[0], zeros[1]) > most || head.size() % 2 != 0) return "";
  return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
}

struct HighBytes {
  size_t characters = 0;
  size_t strays = 0;
  /// Strays beside others. Western text has its accents one at a time.
  size_t strays_in_runs = 0;

  explicit HighBytes(std::string_view text) {
    for (bool after_stray = false; !text.empty();) {
      const char32_t c = TakeCodePoint(text);
      characters += static_cast<size_t>(c >= 0x80 && c < kStrayByte);
      strays += static_cast<size_t>(c >= kStrayByte);
      strays_in_runs += static_cast<size_t>(std::exchange(after_stray, c >= kStrayByte) && c >= kStrayByte);
    }
  }
};

std::string AskDetector(std::string_view text) {
  // Numbers and ASCII fields would drown the letters that tell.
  std::string words;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find_first_of(",;\t\r\n\"", at), text.size());
    if (!IsAscii(text.substr(at, end - at))) (words += text.substr(at, end - at)) += ' ';
    at = end + 1;
  }
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), words.data(), words.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

EncodingGuess DetectEncoding(const File& file) {
  const Buffer bytes = file.Read(0, 1 << 20);
  std::string_view head = bytes.view();
  if (std::string wide = WideEncodingOf(head); !wide.empty()) return {.name = std::move(wide)};
  // The last character may be cut.
  while (head.size() < file.size() && !head.empty() && !IsAscii(head.substr(head.size() - 1))) head.remove_suffix(1);
  if (ByteOrderMarkSize(head) > 0 || IsUtf8(head)) return {};
  const HighBytes high(head);
  // A code page gives a valid sequence only by chance, so this is UTF-8 with some damage.
  if (high.characters >= high.strays) return {};

  const std::string detected = AskDetector(head);
  constexpr size_t kEnoughAccents = 40;
  static constexpr std::array kNearlyWestern = {""sv,           "ASCII"sv,      "UTF-8"sv,       "ISO-8859-1"sv,
                                                "ISO-8859-3"sv, "ISO-8859-4"sv, "ISO-8859-10"sv, "ISO-8859-15"sv,
                                                "ISO-8859-16"sv};
  const bool has_evidence =
      high.strays >= kEnoughAccents || (high.strays >= 6 && 2 * high.strays_in_runs >= high.strays);
  const bool is_other = has_evidence && std::ranges::count(kNearlyWestern, detected) == 0;
  return {.name = is_other ? detected : kWesternCodePage, .is_certain = false};
}

}  // namespace tieout
