#include "connectors/sql/client/mysql_catalog.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tieout::mysql {

ColumnDeclaration DeclareColumn(const std::vector<std::string>& shown) {
  const std::string type = AsciiLower(shown.at(1));
  const std::string extra = AsciiLower(shown.at(5));
  const auto says = [&](std::string_view words) { return extra.find(words) != std::string::npos; };
  const std::vector<std::string> parts = Split(Split(type, ')')[0], '(');
  const std::string name = Split(parts[0], ' ')[0];
  const std::optional<uint64_t> size = parts.size() > 1 ? ParseCount(parts[1]) : std::nullopt;
  ColumnDeclaration column{.type = type,
                           // DEFAULT_GENERATED marks only a default that is an expression.
                           .is_generated = says(" generated"),
                           .is_identity = says("auto_increment"),
                           .is_auto_updated = says("on update"),
                           .refuses_null = shown.at(2) == "NO",
                           .is_padded = name == "char"};
  if (Among(name, {"char", "varchar"})) column.max_characters = size;
  if (Among(name, {"datetime", "timestamp", "time"})) column.fraction_digits = static_cast<int>(size.value_or(0));
  return column;
}

std::string LosslessText(const std::string& column) {
  return fmt::format(
      "IF(CHAR_LENGTH(REPLACE({0}, '?', '')) = CHAR_LENGTH(REPLACE(CONVERT({0} USING utf8mb4), '?', '')), "
      "CONVERT({0} USING utf8mb4), CONVERT(CONCAT(x'5C78', LOWER(HEX({0}))) USING utf8mb4))",
      column);
}

}  // namespace tieout::mysql
