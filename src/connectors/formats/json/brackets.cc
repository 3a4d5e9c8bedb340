#include "connectors/formats/json/brackets.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "connectors/formats/json/json_fault.h"

namespace tieout {
namespace {

/// This matches the depth to which `ParseJson` reads a cell.
constexpr size_t kMostLevels = 256;

constexpr std::array<bool, 256> kIsRare = [] {
  std::array<bool, 256> is_rare = {};
  for (const char c : std::string_view("{}[]\\\n")) is_rare[static_cast<unsigned char>(c)] = true;
  return is_rare;
}();

}  // namespace

size_t BracketFinder::Next(std::string_view text, size_t from) {
  // Quotes are too frequent to branch on, so the loop tracks them without a branch.
  bool in_string = in_string_;
  size_t at = from + static_cast<size_t>(std::exchange(is_escaped_, false));
  for (; at < text.size(); ++at) {
    const char c = text[at];
    in_string ^= c == '"';
    if (!kIsRare[static_cast<unsigned char>(c)]) continue;
    if (c == '\\') {
      ++at;
    } else if (in_string == (c == '\n')) {
      break;
    }
  }
  in_string_ = in_string;
  is_escaped_ = at > text.size();
  return is_escaped_ ? text.size() : at;
}

size_t MeasureObject(std::string_view text) {
  BracketFinder finder;
  size_t depth = 1;
  for (size_t at = finder.Next(text, 1); at < text.size(); at = finder.Next(text, at + 1)) {
    if (text[at] == '\n')
      throw JsonFault(&text[at], "bad JSON: a string is still open at the end of the line; close its quote");
    if (text[at] == '}' || text[at] == ']') {
      if (--depth == 0) return at + 1;
      continue;
    }
    // Without this check, a line that lacks its closing bracket would swallow all the lines after it.
    const size_t before = text.find_last_not_of(kJsonSpace, at - 1);
    if (text[before] != ':' && text[before] != ',' && text[before] != '[')
      throw JsonFault(&text[before], "bad JSON: a closing bracket, a comma or a colon is missing after this; add it");
    if (++depth > kMostLevels + 1) {
      throw JsonFault(&text[at],
                      fmt::format("a value is nested more than {} deep; flatten it or make it a string", kMostLevels));
    }
  }
  return 0;
}

}  // namespace tieout
