#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "action/repair/insert_statements.h"
#include "base/external_sorter.h"
#include "result/diff_result.h"

namespace tieout {

/// Holds the statements of a repair until all are known, and then writes them in an order that unique indexes allow.
class RepairScript {
 public:
  /// The parts are written in this order.
  enum class Part : uint8_t {
    kDeletes,
    kUpdates,
    /// This part holds lists of values, which become statements in batches.
    kNewRows,
    /// These inserts count the rows of their key, so they must follow those that expect none.
    kCountedInserts,
  };

  struct Counts {
    uint64_t deleted = 0;
    uint64_t updated = 0;
    uint64_t inserted = 0;
  };

  RepairScript(const RepairTarget& target, InsertStatements inserts, Context& context)
      : target_(&target), inserts_(std::move(inserts)), statements_(context) {}

  const InsertStatements& inserts() const { return inserts_; }
  /// Within a part, statements are in the order of their `sort_key`. Workers may call this concurrently.
  void Add(size_t worker, Part part, std::string_view sort_key, std::string_view sql);
  void Write(const DiffResult& diff, const Counts& counts, bool gives_identities, const ByteSink& sink);

 private:
  std::string Summary(const DiffResult& diff, const Counts& counts, bool gives_identities) const;

  const RepairTarget* target_;
  InsertStatements inserts_;
  ExternalSorter statements_;
};

}  // namespace tieout
