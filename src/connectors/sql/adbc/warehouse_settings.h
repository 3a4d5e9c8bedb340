#pragma once

#include "connectors/sql/adbc/driver_settings.h"

namespace tieout {

/// Adds what a warehouse's driver needs to give exact values in a UTC session, unless the user has set it otherwise.
/// The settings of any other driver stay as they are. Throws for options that the driver would refuse.
void AdaptToWarehouse(DriverSettings& settings);

/// Appends a parameter to the query part of `uri`.
void AddUriParameter(std::string& uri, std::string_view name, std::string_view value);

}  // namespace tieout
