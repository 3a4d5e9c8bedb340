#include <exception>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/process.h"
#include "tieout/error.h"

namespace tieout {

std::vector<std::unique_ptr<Command>> MakeCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {MakeDiffCommand, MakeAssertCommand, MakeRunCommand, MakeInitCommand, MakeDbtCommand, MakeHistoryCommand,
        MakeServeCommand, MakeSchemaCommand, MakeCompletionCommand, MakeManualCommand})
    commands.push_back(make());
  return commands;
}

namespace {

ExitStatus Run(int argc, const char* const* argv) {
  const std::vector<std::unique_ptr<Command>> commands = MakeCommands();
  Command* const command = ParseCommandLine(commands, argc, argv);
  if (command == nullptr) return kSame;
  command->settings().diff.command.assign(argv, argv + argc);
  Job job(command->settings().job);
  const InterruptHandler interrupts(job);
  return command->Run(job);
}

}  // namespace
}  // namespace tieout

int main(int argc, char** argv) {
  tieout::PrepareProcess();
  try {
    return tieout::Run(argc, argv);
  } catch (const tieout::Interrupted&) {
    return tieout::kInterrupted;
  } catch (const std::exception& error) {
    tieout::PrintDiagnostic("error", tieout::Explain(error));
  }
  return tieout::kErrorStatus;
}
