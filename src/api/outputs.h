#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/message.h"
#include "base/output_file.h"

namespace tieout {

/// The output files of a run. They are opened first, so that a bad path costs no time, and named last.
class Outputs {
 public:
  using Report = std::function<std::string()>;

  /// Files that no output may replace.
  explicit Outputs(const std::vector<std::string>& inputs);

  OutputFile& Open(const Message& option, const std::string& path);
  /// An empty path asks for none.
  void Add(const Message& option, const std::string& path, Report report);
  /// Goes to standard output, unless that is taken already.
  void AddDefault(Report report);
  /// Writes the reports, and gives all files their names.
  void Commit();

 private:
  std::map<std::string, Message> users_;
  std::deque<OutputFile> files_;
  std::vector<std::pair<OutputFile*, Report>> reports_;
};

}  // namespace tieout
