#include <filesystem>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "tieout/suite.h"

namespace tieout {
namespace {

class InitCommand final : public Command {
 public:
  InitCommand()
      : Command({"init", "TARGET REFERENCE", "Write a suite with a check for each table of two datasources"}) {}

  void Declare(Flags& flags) override {
    flags.Operand("TARGET", addresses_[kLeft], "A folder of tables, a database's URL or file, or one table");
    flags.Operand("REFERENCE", addresses_[kRight], "What it should agree with");
    flags.Heading("Results");
    flags.Text("-o,--output", "PATH", path_, "The suite to write, or - for stdout (tieout.yaml)");
    flags.Switch("--explain", explains_, "Compare all rows, and add the rules behind the differences as comments");
    flags.Groups({Option::Group::kResources}, settings());
  }

  ExitStatus Run(Job& job) override {
    if (addresses_[kRight].empty())
      Fail("tieout init needs two datasources, as in: tieout init lake postgresql://me@db/shop");
    std::error_code error;
    if (path_ != "-" && std::filesystem::exists(path_, error))
      Fail("{} exists already, and was left as it is; name another file with --output", path_);
    if (error) Fail("{}: {}; name another file with --output", path_, AsciiLower(error.message()));
    const StarterSuite starter =
        DraftSuite(addresses_[kLeft], addresses_[kRight], path_ == "-" ? "tieout.yaml" : path_, explains_, job);
    OutputFile file(path_);
    file.Write(starter.yaml);
    file.Commit();
    if (path_ == "-") return kSame;
    std::string text =
        fmt::format("Wrote {}: {}{}\n", MakeVisible(path_), Counted(starter.checks, "check"),
                    starter.rules == 0 ? "" : ", and " + Counted(starter.rules, "rule") + " for you to approve");
    for (const std::string& remark : starter.remarks) text += "  " + MakeVisible(remark) + "\n";
    if (!starter.variables.empty())
      text += fmt::format("Set {} in the environment or in .env.\n", Join(starter.variables, " and "));
    OutputFile("-").Write(text + fmt::format("Then run: tieout run {}\n", MakeVisible(path_)));
    return kSame;
  }

 private:
  Both<std::string> addresses_;
  std::string path_ = "tieout.yaml";
  bool explains_ = false;
};

class SchemaCommand final : public Command {
 public:
  SchemaCommand() : Command({"schema", "", "Print the JSON Schema of suites, for editors"}) {}

  void Declare(Flags& /*flags*/) override {}

  ExitStatus Run(Job& /*job*/) override {
    OutputFile("-").Write(SuiteJsonSchema());
    return kSame;
  }
};

}  // namespace

std::unique_ptr<Command> MakeInitCommand() { return std::make_unique<InitCommand>(); }
std::unique_ptr<Command> MakeSchemaCommand() { return std::make_unique<SchemaCommand>(); }

}  // namespace tieout
