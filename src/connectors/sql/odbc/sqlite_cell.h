#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "connectors/sql/sqlite/cells.h"

namespace tieout::odbc {

/// SQLite's driver gives every cell as text: a real with 15 digits, a blob as X'…', and text up to its first NUL. This
/// SQL selects the column `{0}` so that nothing is lost, with a letter for the cell's kind in front.
inline constexpr std::string_view kTaggedSqliteCell =
    "CASE typeof({0}) WHEN 'integer' THEN 'i' || {0} WHEN 'real' THEN 'r' || printf('%!.20e', {0}) "
    "WHEN 'blob' THEN 'b0x' || hex({0}) WHEN 'text' THEN CASE WHEN instr({0}, char(0)) = 0 THEN 't' || {0} "
    "WHEN hex('a') = '61' THEN 'h0x' || hex({0}) ELSE 'u' END END";

/// Decodes what that SQL gives. The result may view `tagged` or `storage`.
SqliteCell UntagSqliteCell(std::optional<std::string_view> tagged, std::string& storage);

}  // namespace tieout::odbc
