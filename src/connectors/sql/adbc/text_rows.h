#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "connectors/sql/adbc/driver.h"

namespace tieout {

/// Runs a query, and visits the cells of each row as text. NULL is given as empty text.
void ForEachTextRow(DriverConnection& connection, const std::string& sql,
                    const std::function<void(std::span<const std::string_view>)>& visit);

}  // namespace tieout
