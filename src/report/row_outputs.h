#pragma once

#include <memory>
#include <vector>

#include "plan/diff_spec.h"
#include "report/outputs.h"
#include "result/collector.h"

namespace tieout {

/// Opens the files that a diff reads or writes row by row: exports, the repair script, and lists of accepted rows.
class RowOutputs {
 public:
  /// Fills in the spec's sinks and files. The caller commits `outputs` once the diff has succeeded.
  RowOutputs(DiffSpec& spec, Outputs& outputs, Context& context);

  void Add(std::unique_ptr<RowObserver> observer);
  const std::vector<RowObserver*>& observers() const { return observers_; }

 private:
  void OpenExports(const DiffSpec& spec, Outputs& outputs);

  std::vector<std::unique_ptr<RowObserver>> owned_;
  std::vector<RowObserver*> observers_;
};

/// Returns the locations of the spec's tables, which no output may replace.
std::vector<std::string> InputsOf(const DiffSpec& spec);

}  // namespace tieout
