#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

using ActionVisitor = std::function<void(const std::string& kind, const nlohmann::json& action)>;

/// Visits the actions of a commit, checkpoint or sidecar, in JSON or Parquet. In a Parquet file it visits only the
/// kinds that define the table's state. A JSON exception that the visitor throws for a malformed action becomes an
/// error that names the file.
void ForEachAction(const std::shared_ptr<File>& file, Context& context, const ActionVisitor& visit);

}  // namespace tieout
