#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "action/accepted/accepted_list.h"
#include "base/external_sorter.h"
#include "plan/diff_spec.h"
#include "result/collector.h"

namespace tieout {

/// Lets the accepted rows pass, and writes the file that accepts all rows which pass so or are flagged.
class Acceptance final : public RowScreen {
 public:
  /// Reads the spec's files of accepted rows. `now` is in microseconds since 1970.
  Acceptance(const DiffSpec& spec, const Pairing& pairing, int64_t now, Context& context);

  static bool IsAskedFor(const DiffSpec& spec) { return !spec.accepted_files.empty() || spec.accepted_sink; }

  RowList ScreenChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed,
                        bool is_flagged) override;
  RowList ScreenUnpaired(size_t worker, Side side, const Batch& rows, bool is_flagged) override;

  /// Adds the accepted rows to the result.
  void Report(size_t samples, DiffResult& result) const;
  /// Writes the new file, if one was asked for. Call it only if the run succeeded.
  void Write();

 private:
  /// Returns whether the row stays flagged. `rows` and `row` give its values on the side of its key.
  bool Screen(size_t worker, const AcceptedLine& line, const Batch& rows, size_t row, bool is_flagged);
  std::string SortKey(const AcceptedLine& written, const Batch& rows, size_t row) const;

  const Pairing* pairing_;
  ByteSink sink_;
  RowRecorder recorder_;
  std::optional<AcceptedList> accepted_;
  /// Holds the file that is being replaced, for its reasons, unless that is among the accepted ones.
  std::optional<AcceptedList> replaced_;
  Digesting masking_;
  std::array<std::atomic<uint64_t>, kStatuses.size()> counts_ = {};
  ExternalSorter lines_;
};

}  // namespace tieout
