#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tieout {

// Text need not be valid UTF-8. Every function here keeps a stray byte as it is, so distinct texts stay distinct.

/// A byte `b` that is not valid UTF-8 is decoded as `kStrayByte + b`, which is above every code point.
inline constexpr char32_t kStrayByte = 0x110000;

/// Windows-1252 has these characters at the bytes 0x80 to 0x9F. Above those it matches Latin-1.
inline constexpr std::u32string_view kWindowsExtras = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

/// Returns 3 if the text begins with UTF-8's byte-order mark, and 0 otherwise.
constexpr size_t ByteOrderMarkSize(std::string_view text) { return text.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

bool IsAscii(std::string_view text);

/// Removes and returns the first character of `text`, which must not be empty.
char32_t TakeCodePoint(std::string_view& text);
void AppendCodePoint(std::string& text, char32_t c);
std::u32string CodePoints(std::string_view text);

/// Trims both ends and squeezes each inner run of Unicode white space to one space.
std::string SqueezeWhitespace(std::string_view text);
/// Applies full Unicode case folding.
std::string FoldCase(std::string_view text);
std::string ToNfc(std::string_view text);

/// Returns how many columns the text takes on a terminal.
size_t DisplayWidth(std::string_view text);
/// Shortens the text to `width` columns, with an ellipsis if anything is cut.
std::string Clip(std::string_view text, size_t width);
/// Writes control, invisible and stray characters as escapes, so that a terminal shows them and obeys none.
std::string MakeVisible(std::string_view text);
/// Writes stray bytes as `\xNN`, for outputs that must be UTF-8.
std::string MakeValidUtf8(std::string_view text);

}  // namespace tieout
