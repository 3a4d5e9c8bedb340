#include <exception>
#include <new>
#include <string>

#include "base/error.h"
#include "base/output_file.h"
#include "base/unicode.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/diff_command.h"
#include "cli/process.h"
#include "cli/progress_bar.h"

namespace tieout {
namespace {

ExitStatus RunAssert(const Arguments& arguments, Context& context) {
  std::string report;
  {
    const ProgressBar bar(context.progress());
    for (const std::string& line : TableDiff(arguments.spec.sides, arguments.assertion, context))
      report += MakeVisible(line) + '\n';
  }
  OutputFile("-").Write(report);
  return report.empty() ? kSame : kDifferent;
}

ExitStatus Run(const Arguments& arguments) {
  if (arguments.command == Arguments::Command::kPrint) {
    OutputFile("-").Write(arguments.text_to_print);
    return kSame;
  }
  Context context(arguments.resources);
  const InterruptHandler interrupts(context);
  const ExitStatus status =
      arguments.command == Arguments::Command::kDiff ? RunDiff(arguments, context) : RunAssert(arguments, context);
  if (arguments.stats) PrintStats(context);
  return status;
}

}  // namespace
}  // namespace tieout

int main(int argc, char** argv) {
  using tieout::Complain;
  tieout::PrepareProcess();
  try {
    return tieout::Run(tieout::Arguments::Parse(argc, argv));
  } catch (const tieout::Interrupted&) {
    return tieout::kInterrupted;
  } catch (const tieout::Error& error) {
    Complain("error", error.what());
  } catch (const std::bad_alloc&) {
    Complain("error", "out of memory; lower --memory-limit or --threads");
  } catch (const std::exception& error) {
    Complain("internal error", std::string(error.what()) + "; this is a fault in tieout, so please report it");
  }
  return tieout::kTrouble;
}
