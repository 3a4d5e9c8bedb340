#include "cli/command.h"
#include "cli/console.h"

namespace tieout {
namespace {

class DiffCommand final : public ComparingCommand {
 public:
  DiffCommand()
      : ComparingCommand(
            {"diff", "LEFT RIGHT", "Compare two tables, and say how and why they differ",
             "join a list of columns with commas, write --ignore-case=COLS and its kin with the =, and put a glob "
             "in quotes"}) {}

  void Declare(Flags& flags) override {
    flags.Operand("LEFT", settings().tables[0].location,
                  "The old table: a file, folder, glob or pipe, - for stdin, a URL such as s3://…, or DATABASE#TABLE");
    flags.Operand("RIGHT", settings().tables[1].location, "The new table");
    using enum Option::Group;
    flags.Groups({kRows, kColumns, kDifferences, kResults, kReports}, settings());
    DeclareReadingAndRunning(flags);
  }

 private:
  bool Compare(const Table& left, const Table& right, Job& job) override {
    DiffOptions& options = settings().diff;
    if (options.reports.html.empty()) options.viewer_samples = 0;
    const Result result = Diff(left, right, options, job);
    for (const Note& note : result.notes()) {
      if (note.code == "no_rows") PrintDiagnostic("warning", note.message);
    }
    return result.equal();
  }
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace tieout
