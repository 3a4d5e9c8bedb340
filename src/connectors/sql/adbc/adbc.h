#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

std::shared_ptr<Database> OpenDuckdb(const std::string& path, Context& context);
/// For the schemes adbc, snowflake, databricks and bigquery.
std::shared_ptr<Database> ConnectAdbc(const std::string& url, Context& context);

}  // namespace tieout
