#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout {

/// Visits each batch of one split, and throws if the run is interrupted.
inline void ForEachBatch(Source& source, const ReadRequest& request, Context& context,
                         const std::function<void(SourceBatch&)>& visit) {
  const std::unique_ptr<BatchReader> reader = source.Read(request);
  while (std::optional<SourceBatch> batch = reader->Next()) {
    context.CheckInterrupt();
    visit(*batch);
  }
}

/// Reads some columns of a whole table on all workers, as one stage.
inline void ScanTable(const std::string& stage, Source& source, const std::vector<int>& columns, Context& context,
                      const std::function<void(size_t worker, SourceBatch&)>& visit) {
  context.RunStage(stage, source.split_count(), [&](size_t worker, size_t split) {
    ForEachBatch(source, {.split = split, .columns = columns}, context, [&](SourceBatch& batch) {
      context.progress().AddRows(batch.rows);
      visit(worker, batch);
    });
  });
}

}  // namespace tieout
