#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "cli/process.h"

namespace tieout {

/// One word after `tieout`. It declares its flags as plain data of its own, and then runs on that.
class Command {
 public:
  struct Summary {
    std::string name;
    std::string operands;
    std::string help;
    /// Ends the error for an operand too many.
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

/// A command that compares the two tables which are its operands.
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

std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeAssertCommand();
std::unique_ptr<Command> MakeRunCommand();
std::unique_ptr<Command> MakeInitCommand();
std::unique_ptr<Command> MakeHistoryCommand();
std::unique_ptr<Command> MakeSchemaCommand();
std::unique_ptr<Command> MakeServeCommand();
std::unique_ptr<Command> MakeCompletionCommand();
std::unique_ptr<Command> MakeManualCommand();

/// One of each, in the order of the help.
std::vector<std::unique_ptr<Command>> MakeCommands();

/// The command that a line asks for, with its flags set; null once the help or the version has been printed.
/// Throws `Error` for a line that cannot be understood.
Command* ParseCommandLine(const std::vector<std::unique_ptr<Command>>& commands, int argc, const char* const* argv);

}  // namespace tieout
