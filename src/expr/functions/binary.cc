#include <arrow/util/base64.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/unicode.h"
#include "expr/fault.h"
#include "expr/function_table.h"
#include "values/exported_text.h"

namespace tieout::expr {
namespace {

/// As in Spark, a number gives the digits of its 64 bits, and anything else those of its bytes.
NodePtr BindHex(Call& call) {
  if (call.type(0).is_numeric()) {
    call.Want(0, kBigint);
    return call.Apply(kText, [](Arguments a) { return fmt::format("{:X}", static_cast<uint64_t>(a[0].whole())); });
  }
  call.Want(0, kBytes);
  return call.Apply(kText, [](Arguments a) {
    std::string digits;
    for (const char byte : a[0].text())
      fmt::format_to(std::back_inserter(digits), "{:02X}", static_cast<uint8_t>(byte));
    return digits;
  });
}

Scalar Unhex(Arguments a) { return FromHex(std::string(a[0].text().size() % 2, '0') += a[0].text()); }

Scalar Unbase64(Arguments a) {
  std::string text(a[0].text());
  std::erase_if(text, IsAsciiSpace);
  text.append((4 - text.size() % 4) % 4, '=');
  // Spark passes over foreign characters, which would let damaged text pass for the right bytes.
  arrow::Result<std::string> bytes = arrow::util::base64_decode(text);
  if (!bytes.ok()) Reject("the text is not Base64");
  return std::move(*bytes);
}

enum class Charset : uint8_t { kUtf8, kAscii, kLatin1, kWindows };

std::optional<std::string> Encode(std::string_view text, Charset charset) {
  if (charset == Charset::kUtf8) return std::string(text);
  std::string bytes;
  for (const char32_t c : CodePoints(text)) {
    // As in MySQL and in browsers, the five bytes that Windows-1252 leaves undefined stand for control characters.
    const size_t extra = charset == Charset::kWindows ? kWindowsExtras.find(c) : std::u32string_view::npos;
    if (extra == std::u32string_view::npos && c > (charset == Charset::kAscii ? 0x7F : 0xFF)) return std::nullopt;
    bytes += static_cast<char>(extra == std::u32string_view::npos ? c : 0x80 + extra);
  }
  return bytes;
}

std::optional<std::string> Decode(std::string_view bytes, Charset charset) {
  if (charset == Charset::kUtf8 || charset == Charset::kAscii) {
    const bool is_valid = IsAscii(bytes) || (charset == Charset::kUtf8 && MakeValidUtf8(bytes) == bytes);
    return is_valid ? std::optional(std::string(bytes)) : std::nullopt;
  }
  std::string text;
  for (const char byte : bytes) {
    const char32_t c = static_cast<unsigned char>(byte);
    AppendCodePoint(text,
                    charset == Charset::kWindows && c - 0x80 < kWindowsExtras.size() ? kWindowsExtras[c - 0x80] : c);
  }
  return text;
}

template <bool kEncodes, bool kTries>
NodePtr BindCharset(Call& call) {
  static constexpr std::array<std::string_view, 4> kNames = {"utf-8", "us-ascii", "iso-8859-1", "windows-1252"};
  call.Want(0, kEncodes ? kText : kBytes);
  const auto place = static_cast<size_t>(std::ranges::find(kNames, AsciiLower(call.ConstantText(1))) - kNames.begin());
  if (place == kNames.size()) FailAt(call.offset(), "the charset must be UTF-8, US-ASCII, ISO-8859-1 or windows-1252");
  return call.Apply(kEncodes ? kBytes : kText, [place](Arguments a) -> Scalar {
    std::optional<std::string> converted = (kEncodes ? Encode : Decode)(a[0].text(), static_cast<Charset>(place));
    if (!converted && !kTries)
      Reject(fmt::format("the value is not valid in {}; try_{}code gives NULL instead", kNames[place],
                         kEncodes ? "en" : "de"));
    return converted;
  });
}

}  // namespace

Functions BinaryFunctions() {
  return {
      {"hex", 1, 1, BindHex},
      {"encode", 2, 2, BindCharset<true, false>},
      {"decode", 2, 2, BindCharset<false, false>},
      {"try_encode", 2, 2, BindCharset<true, true>},
      {"try_decode", 2, 2, BindCharset<false, true>},
      Plain("unhex", {kText}, kBytes, Unhex),
      Plain("base64", {kBytes}, kText, [](Arguments a) { return arrow::util::base64_encode(a[0].text()); }),
      Plain("unbase64", {kText}, kBytes, Unbase64),
  };
}

}  // namespace tieout::expr
