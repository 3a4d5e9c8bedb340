#pragma once

#include <string>
#include <vector>

#include "source/table_declaration.h"

namespace tieout::mysql {

// MySQL's own client and its ODBC driver share these.

/// Reads a row of SHOW COLUMNS.
ColumnDeclaration DeclareColumn(const std::vector<std::string>& shown);

/// Returns SQL that selects a column as Unicode text. A cell that would lose a character is given as `\x` and its bytes
/// in hexadecimal instead.
std::string LosslessText(const std::string& column);

}  // namespace tieout::mysql
