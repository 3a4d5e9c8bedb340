#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Opens a DuckDB file read-only, through DuckDB's ADBC driver.
std::shared_ptr<Database> OpenDuckdb(const std::string& path, Context& context);
/// Connects through an ADBC driver to a URL whose scheme is adbc, snowflake, databricks or bigquery.
std::shared_ptr<Database> ConnectAdbc(const std::string& url, Context& context);

}  // namespace tieout
