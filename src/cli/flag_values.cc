#include "cli/flag_values.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

/// Takes text up to the first `separator` that no backslash escapes, and leaves that separator.
std::string TakeUpTo(std::string_view& text, char separator) {
  std::string taken;
  for (; !text.empty() && text[0] != separator; text.remove_prefix(1)) {
    if (text.size() > 1 && text[0] == '\\' && text[1] == separator) text.remove_prefix(1);
    taken += text[0];
  }
  return taken;
}

}  // namespace

std::vector<std::string> ParseList(std::string_view text) {
  std::vector<std::string> items;
  while (!text.empty()) {
    items.push_back(TakeUpTo(text, ','));
    text.remove_prefix(std::min<size_t>(text.size(), 1));
  }
  return items;
}

ColumnSetting ParseSetting(std::string_view flag, std::string_view text, std::string_view form) {
  std::string_view rest = text;
  std::string column = TakeUpTo(rest, '=');
  if (rest.empty()) Fail("{} {}: write it as {}", flag, text, form);
  return {.column = std::move(column), .text = std::string(rest.substr(1))};
}

ColumnSetting ParseTolerance(std::string_view flag, std::string_view text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) return {.column = {}, .text = std::string(text)};
  if (equals == 0) Fail("{} {}: name a column before the =, or leave the = out to cover all", flag, text);
  // No amount holds an equals sign, so one in the name may be escaped, as in other settings, or not.
  std::string_view name = text.substr(0, equals);
  std::string column = TakeUpTo(name, '=');
  while (!name.empty()) {
    name.remove_prefix(1);
    column += '=' + TakeUpTo(name, '=');
  }
  return {.column = std::move(column), .text = std::string(text.substr(equals + 1))};
}

}  // namespace tieout
