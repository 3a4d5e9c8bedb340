#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/message.h"
#include "base/output_file.h"

namespace tieout {

/// Holds the output files of a run. They are opened before the work, so that a bad path fails at once, and get their
/// final names only after it.
class Outputs {
 public:
  using Report = std::function<std::string()>;

  /// `inputs` are the files that no output may replace.
  explicit Outputs(const std::vector<std::string>& inputs);

  /// Adds a file that no output may replace.
  void Protect(const std::string& input);
  OutputFile& Open(const Message& option, const std::string& path);
  /// Opens a file for a report that `Commit` will write. Does nothing if the path is empty.
  void Add(const Message& option, const std::string& path, Report report);
  /// Adds a report for standard output, unless another output goes there already.
  void AddDefault(Report report);
  /// Writes the reports, and gives all files their final names.
  void Commit();

 private:
  std::map<std::string, Message> path_owners_;
  std::deque<OutputFile> files_;
  std::vector<std::pair<OutputFile*, Report>> reports_;
};

/// Returns whether two paths lead to one file, which need not exist.
bool IsSameFile(const std::string& a, const std::string& b);

}  // namespace tieout
