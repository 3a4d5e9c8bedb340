#pragma once

#include <mysql.h>

#include <string>
#include <string_view>

#include "connectors/sql/mysql/columns.h"
#include "source/spool.h"

namespace tieout::mysql {

/// The buffers into which the library writes one column's value.
struct CellBuffer {
  uint64_t number = 0;
  MYSQL_TIME time = {};
  std::string bytes = std::string(256, '\0');
  unsigned long length = 0;
  my_bool is_null = 0;

  MYSQL_BIND TargetFor(Wire wire);
  std::string_view text() const { return {bytes.data(), length}; }
};

/// Spools one value. Returns false if it does not fit the type that the column had when it was opened.
bool SpoolCell(const ColumnPlan& plan, const CellBuffer& slot, size_t column, SpoolWriter& writer);

}  // namespace tieout::mysql
