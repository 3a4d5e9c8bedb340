#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "cli/process.h"
#include "tieout/suite.h"

namespace tieout {

/// Implements one subcommand, such as `tieout diff`. `Declare` binds its flags to its own members, and `Run` uses them.
class Command {
 public:
  struct Summary {
    std::string name;
    std::string operands;
    std::string help;
    /// This advice ends the error message when the user gives too many operands.
    std::string advice_on_extra = "put a path that holds a space in quotes";
  };

  explicit Command(Summary summary) : summary_(std::move(summary)) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  const Summary& summary() const { return summary_; }
  Settings& settings() { return settings_; }
  virtual void Declare(Flags& flags) = 0;
  virtual ExitStatus Run(Job& job) = 0;

 private:
  Summary summary_;
  Settings settings_{.diff = {.viewer_samples = 1000, .reports = {.print = true}},
                     .suite = {.reports = {.print = true}},
                     .job = {.show_progress = true}};
};

/// Serves as the base of the commands whose operands are two tables to compare.
class ComparingCommand : public Command {
 public:
  using Command::Command;

  ExitStatus Run(Job& job) final;

 protected:
  /// Declares the flags for reading, the limits and `--stats`.
  void DeclareReadingAndRunning(Flags& flags);
  /// Returns whether the tables agree.
  virtual bool Compare(const Table& left, const Table& right, Job& job) = 0;

 private:
  bool prints_stats_ = false;
};

/// Prints a run's errors and warnings, and returns its exit status.
ExitStatus Conclude(const SuiteRun& run);

std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeAssertCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeInitCommand();
std::unique_ptr<Command> MakeDbtCommand();
std::unique_ptr<Command> MakeHistoryCommand();
std::unique_ptr<Command> MakeSchemaCommand();
std::unique_ptr<Command> MakeServeCommand();
std::unique_ptr<Command> MakeCompletionCommand();
std::unique_ptr<Command> MakeManualCommand();

/// Returns every command, in the order in which the help lists them.
std::vector<std::unique_ptr<Command>> MakeCommands();

/// Returns the command that the arguments ask for, with its flags set. Returns null if it printed the help or the
/// version instead. Throws `Error` for arguments that it cannot understand.
Command* ParseCommandLine(const std::vector<std::unique_ptr<Command>>& commands, int argc, const char* const* argv);

}  // namespace tieout
