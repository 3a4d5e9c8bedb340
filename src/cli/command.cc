#include "cli/command.h"

#include "base/error.h"
#include "cli/allocator.h"
#include "cli/console.h"

namespace tieout {

void ComparingCommand::DeclareReadingAndRunning(Flags& flags) {
  flags.Groups({Option::Group::kReading, Option::Group::kResources}, settings());
  flags.Switch("--stats", prints_stats_, "Print the time per stage, the path taken and the peak memory to stderr");
}

ExitStatus ComparingCommand::Run(Job& job) {
  ExitWhenMemoryRunsOut();
  const auto& [left, right] = settings().tables;
  if (left.location.empty() || right.location.empty())
    Fail("tieout {0} needs two tables, as in: tieout {0} old.csv new.csv", summary().name);
  const bool agree = Compare(left, right, job);
  if (prints_stats_) PrintStats(job);
  return agree ? kSame : kDifferent;
}

}  // namespace tieout
