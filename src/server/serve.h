#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/context.h"
#include "checks/suite.h"
#include "tieout/suite.h"

namespace tieout {

/// Serves the pages and the API until the context is interrupted. The options name the store. `on_ready` is given the
/// port.
void Serve(const Suite& suite, const ServerOptions& options, const std::function<void(int port)>& on_ready,
           Context& context);

/// Returns the enabled checks that were made through the server, which the history keeps.
std::vector<Check> ServerChecksOf(const Suite& suite, HistoryStore& store, const Context& context);

}  // namespace tieout
