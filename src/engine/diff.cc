#include "engine/diff.h"

#include "engine/diff_run.h"

namespace tieout {

DiffResult RunDiff(const DiffSpec& spec, Context& context, const std::vector<RowObserver*>& observers) {
  DiffRun run(spec, context);
  run.Start(observers);
  run.CompareRows();
  return run.Finish();
}

}  // namespace tieout
