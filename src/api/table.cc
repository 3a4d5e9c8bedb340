#include "tieout/table.h"

#include "connectors/sql/adbc/duckdb_types.h"

namespace tieout {

std::string LosslessDuckdbExpression(const std::string& column, const std::string& type) {
  return LosslessExpression(column, type);
}

}  // namespace tieout
