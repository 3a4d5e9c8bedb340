#pragma once

#include "server/http.h"

namespace tieout {

/// Returns a description of the routes in OpenAPI 3.1.
Json DescribeApi(const Routes& routes);

}  // namespace tieout
