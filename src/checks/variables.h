#pragma once

#include <map>
#include <optional>
#include <string>

#include "checks/node.h"

namespace tieout {

/// Looks up what `{{ NAME }}` stands for: its value in the environment, or else in the first `.env` file that has one.
class Variables {
 public:
  /// Reads the variables of a `.env` file. Does nothing if the file does not exist.
  void ReadFile(const std::string& path, Problems& problems);
  std::optional<std::string> Find(const std::string& name) const;

  /// If this is false, an unset variable stays in the text as it is written.
  bool are_required = true;
  /// These values come before all others.
  std::map<std::string, std::string> given = {};

 private:
  std::map<std::string, std::string> from_files_;
};

/// Reads the whole of a small file, and drops its byte-order mark.
std::string ReadTextFile(const std::string& path);

}  // namespace tieout
