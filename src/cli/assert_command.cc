#include "base/output_file.h"
#include "cli/command.h"

namespace tieout {
namespace {

class AssertCommand final : public ComparingCommand {
 public:
  AssertCommand()
      : ComparingCommand({"assert", "ACTUAL EXPECTED",
                          "For unit tests: rows by position, types strict, silent when the tables are the same"}) {}

  void Declare(Flags& flags) override {
    flags.Operand("ACTUAL", settings().tables[0].location, "The table to test, which is the left side");
    flags.Operand("EXPECTED", settings().tables[1].location, "What it should be");
    flags.Groups({Option::Group::kAssertion}, settings());
    DeclareReadingAndRunning(flags);
  }

 private:
  bool Compare(const Table& left, const Table& right, Job& job) override {
    const std::string report = table_diff(left, right, settings().assertion, job);
    if (!report.empty()) OutputFile("-").Write(report + '\n');
    return report.empty();
  }
};

}  // namespace

std::unique_ptr<Command> MakeAssertCommand() { return std::make_unique<AssertCommand>(); }

}  // namespace tieout
