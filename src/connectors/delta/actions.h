#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

using ActionVisitor = std::function<void(const std::string& kind, const nlohmann::json& action)>;

/// Visits the actions of a commit, checkpoint or sidecar, be it JSON or Parquet; of a checkpoint, at least those that
/// make the table. What the visitor throws on finding an action malformed becomes an error that names the file.
void ForEachAction(const std::shared_ptr<File>& file, Context& context, const ActionVisitor& visit);

}  // namespace tieout
