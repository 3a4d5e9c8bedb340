#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tieout {

class Message;

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAsciiSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char AsciiLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

constexpr bool IsWordCharacter(char c) {
  return IsDigit(c) || c == '_' || (AsciiLower(c) >= 'a' && AsciiLower(c) <= 'z');
}

inline bool Among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string AsciiLower(std::string_view text);
bool EqualsIgnoringAsciiCase(std::string_view a, std::string_view b);
std::string_view Trim(std::string_view text);
std::vector<std::string> Split(std::string_view text, char separator);
std::string Join(std::span<const std::string> parts, std::string_view separator = ", ");
std::string ReplaceAll(std::string_view text, char from, std::string_view to);
/// Encloses the text in `quote`, and doubles each `quote` inside it.
std::string InQuotes(std::string_view text, char quote);
/// Returns 128 random bits in hexadecimal.
std::string RandomToken();
/// Lists the first items and counts the rest, as in "a, b, and 3 more".
std::string SomeOf(std::vector<std::string> items, size_t most = 12);

/// Parses the whole text as an unsigned number.
std::optional<uint64_t> ParseCount(std::string_view text);
/// Parses an unsigned number from `least` to `most`, or throws an error that names the option.
uint64_t ParseNumber(const Message& option, const std::string& text, uint64_t least, uint64_t most);
/// Prints a count with thousands separators, as in "1,234,567".
std::string WithCommas(uint64_t count);
/// Prints a count and its noun, as in "1 row" or "1,200 rows".
std::string Counted(uint64_t count, std::string_view noun);
/// Parses a size such as "256MB", "1.5 GiB" or a plain number of bytes. KB, MB, GB and TB are powers of 1,000, while K,
/// M, G, T and the KiB forms are powers of 1,024.
std::optional<uint64_t> ParseSize(std::string_view text);
std::string PrintSize(uint64_t bytes);

/// Returns the Levenshtein distance, counted in characters. A byte that is not valid UTF-8 counts as one.
size_t EditDistance(std::string_view a, std::string_view b);
size_t EditDistanceOfBytes(std::string_view a, std::string_view b);

/// Returns the end of an error about a mistyped name: `did you mean "x"?`, or the choices when none is close.
std::string Suggest(std::string_view typed, std::span<const std::string> choices);

/// Returns the index of `word` among the choices, or throws an error that names the option.
size_t Choose(const Message& option, const std::string& word, const std::vector<std::string>& choices);

}  // namespace tieout
