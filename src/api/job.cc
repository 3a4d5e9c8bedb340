#include "tieout/job.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/context.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"
#include "connectors/open.h"
#include "report/screen.h"

namespace tieout {
namespace {

std::unique_ptr<Context> ContextFor(const JobOptions& options) {
  const char* const tuning = std::getenv("TIEOUT_TUNING");
  return std::make_unique<Context>(Resources{.threads = options.threads,
                                             .memory_limit = options.memory_limit,
                                             .temp_directory = options.temp_directory,
                                             .tuning = tuning != nullptr ? Tuning::Parse(tuning) : Tuning()});
}

}  // namespace

std::string Version() { return TIEOUT_VERSION; }

std::string SimdKernelNames() { return Join(SimdKernels(), " "); }

Job::Job(const JobOptions& options)
    : context_(FailingAs<OptionError>([&] { return ContextFor(options); })), shows_progress_(options.show_progress) {}

Job::~Job() = default;

void Job::Interrupt() { context_->Interrupt(); }

std::string Job::Statistics() const {
  Context& context = *context_;
  std::vector<std::vector<Span>> rows = {{{"stage"}, {"seconds"}, {"rows"}}};
  double total = 0;
  for (const Progress::Stage& stage : context.progress().stages()) {
    rows.push_back(
        {{stage.name}, {fmt::format("{:.3f}", stage.seconds)}, {stage.rows > 0 ? WithCommas(stage.rows) : ""}});
    total += stage.seconds;
  }
  rows.push_back({{"total", Ink::kBold}, {fmt::format("{:.3f}", total), Ink::kBold}});
  Screen screen(TerminalStyle::Of(STDERR_FILENO));
  screen.Table(rows, "lrr");
  for (const std::string& remark : context.progress().remarks()) screen.Prose({{"  path: "}}, {remark});
  screen.Prose({{"  "}}, {fmt::format("peak memory {} (limit {}), spilled {}, {}", PrintSize(PeakResidentBytes()),
                                      PrintSize(context.memory_limit()), PrintSize(context.spilled_bytes()),
                                      Counted(context.threads(), "thread"))});
  return screen.text();
}

}  // namespace tieout
