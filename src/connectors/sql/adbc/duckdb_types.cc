#include "connectors/sql/adbc/duckdb_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "values/cell.h"

namespace tieout {
namespace {

/// These types are cast to text, because they would reach Arrow in DuckDB's own encodings or not at all.
constexpr std::array<std::string_view, 3> kSentAsText = {"TIME WITH TIME ZONE", "BIT", "BIGNUM"};

/// Returns the position at which `name` occurs as a type within `type`, or `npos`. Quoted text and the names of members
/// do not count.
size_t FindType(std::string_view type, std::string_view name) {
  char quote = 0;
  for (size_t at = 0; at < type.size(); ++at) {
    if (quote != 0 || type[at] == '"' || type[at] == '\'') {
      quote = quote == 0 ? type[at] : (type[at] == quote ? '\0' : quote);
    } else if (type.substr(at).starts_with(name) && (at == 0 || type[at - 1] == ' ' || type[at - 1] == '(')) {
      const size_t end = at + name.size();
      if (end == type.size() || type[end] == ',' || type[end] == ')' || type[end] == '[') return at;
    }
  }
  return std::string_view::npos;
}

void ReplaceType(std::string& type, std::string_view name, std::string_view by) {
  for (size_t at = 0; (at = FindType(type, name)) != std::string::npos;) type.replace(at, name.size(), by);
}

bool GoesAsJson(std::string_view type) { return type == "VARIANT" || type.starts_with("UNION("); }

}  // namespace

std::string LosslessExpression(const std::string& column, std::string_view type) {
  // The conversion to Arrow's nanoseconds silently overflows if the time part exceeds 292 years.
  if (type == "INTERVAL") {
    return fmt::format(
        "CASE WHEN abs(hour({0})) < 1000000 THEN {0} "
        "ELSE {0} - to_hours(hour({0}) // 24 * 24) + to_days(CAST(hour({0}) // 24 AS INTEGER)) END",
        column);
  }
  if (GoesAsJson(type)) return fmt::format("CASE WHEN {0} IS NOT NULL THEN CAST({0} AS JSON) END", column);
  std::string sent(type);
  for (const std::string_view name : kSentAsText) ReplaceType(sent, name, "VARCHAR");
  ReplaceType(sent, "VARIANT", "JSON");
  std::string cast = sent == type ? column : fmt::format("CAST({} AS {})", column, sent);
  if (FindType(type, "INTERVAL") == std::string_view::npos) return cast;
  return fmt::format(
      "CASE WHEN regexp_matches(CAST({} AS VARCHAR), '[0-9]{{7}}:[0-9]{{2}}:[0-9]{{2}}') "
      "THEN error('a nested interval has a million hours or more; cast its column to VARCHAR') ELSE {} END",
      column, cast);
}

std::string PlainValue(const std::string& column, std::string_view type, const Type& read) {
  if (type == "BIGNUM" || GoesAsJson(type) || (read.id == TypeId::kBytes && type != "BLOB")) return "";
  return read.id == TypeId::kText && type != "VARCHAR" ? fmt::format("CAST({} AS VARCHAR)", column) : column;
}

std::string WithBytesForNestedBooleans(std::string_view type) {
  std::string sent(type);
  if (type != "BOOLEAN" && !GoesAsJson(type)) ReplaceType(sent, "BOOLEAN", "TINYINT");
  return sent;
}

bool HasNestedBoolean(const Type& type) {
  return std::ranges::any_of(type.children, [](const Field& child) {
    return child.type.id == TypeId::kBoolean || HasNestedBoolean(child.type);
  });
}

Column SpellTimes(const Column& times, const Type& type) {
  const bool is_date = type.id == TypeId::kDate;
  const int64_t infinity = is_date ? std::numeric_limits<int32_t>::max() : std::numeric_limits<int64_t>::max();
  ColumnBuilder builder(0);
  for (size_t row = 0; row < times.rows; ++row) {
    const int64_t stored = is_date ? times.values.as<int32_t>()[row] : times.values.as<int64_t>()[row];
    if (times.IsNull(row)) {
      builder.AppendNull();
    } else if (stored == infinity || stored == -infinity) {
      builder.Append(stored > 0 ? "infinity" : "-infinity");
    } else {
      builder.Append(PrintCell(type, times.Cell(row)));
    }
  }
  return builder.Finish();
}

}  // namespace tieout
