#include <unistd.h>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "tieout/suite.h"

namespace tieout {
namespace {

class RunCommand final : public Command {
 public:
  RunCommand() : Command({"run", "SUITE.yaml", "Run a suite of checks, and keep its results in a history"}) {}

  void Declare(Flags& flags) override {
    flags.Operand("SUITE", path_, "A YAML file of datasources and checks; tieout init writes one");
    flags.Groups({Option::Group::kSuite}, settings());
    flags.Switch("--dry-run", is_dry_, "Check the suite and its expressions, and list its checks, opening no table");
    flags.Switch("--no-secrets", lacks_secrets_, "A dry run for which no variable need be set, as in a pull request");
    flags.Groups({Option::Group::kReports, Option::Group::kResources}, settings());
  }

  ExitStatus Run(Job& job) override {
    if (path_.empty()) Fail("tieout run needs a suite, as in: tieout run checks.yaml (tieout init writes one)");
    if (is_dry_ || lacks_secrets_) {
      const auto describe = lacks_secrets_ ? DescribeSuiteWithoutSecrets : DescribeSuite;
      OutputFile("-").Write(describe(path_, settings().suite.select, TerminalStyle::Of(STDOUT_FILENO)));
      return kSame;
    }
    return Conclude(RunSuite(path_, settings().suite, job));
  }

 private:
  std::string path_;
  bool is_dry_ = false;
  bool lacks_secrets_ = false;
};

}  // namespace

ExitStatus Conclude(const SuiteRun& run) {
  for (const std::string& error : run.errors) PrintDiagnostic("error", error);
  for (const std::string& warning : run.warnings) PrintDiagnostic("warning", warning);
  if (!run.errors.empty()) return kErrorStatus;
  return run.passed ? kSame : kDifferent;
}

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace tieout
