#include <fmt/format.h>

#include "base/output_file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/usage.h"

namespace tieout {
namespace {

/// Escapes a line of text so that roff prints it as it is.
std::string Literal(std::string_view text) {
  std::string line = "\\&";
  for (const char32_t point : CodePoints(text)) {
    switch (point) {
      case '-': line += "\\-"; break;
      case '\\': line += "\\e"; break;
      case '\'': line += "\\(aq"; break;
      case '"': line += "\\(dq"; break;
      default:
        line += point < 128 ? std::string(1, static_cast<char>(point)) : fmt::format("\\[u{:04X}]", uint32_t{point});
    }
  }
  return line;
}

std::string Entry(const FlagUsage& flag) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", Literal(Join(flag.names)), flag.needs_value() ? " " : "",
                     Literal(Trim(flag.value)), Literal(flag.help));
}

std::string Section(const CommandUsage& command) {
  std::string section = fmt::format(".SH \"tieout {}\"\n{}.\n", command.summary.name, Literal(command.summary.help));
  for (const FlagUsage& operand : command.operands) section += Entry(operand);
  std::string heading;
  for (const FlagUsage& flag : command.flags) {
    if (flag.heading.empty()) continue;
    if (flag.heading != heading) section += fmt::format(".SS \"{}\"\n", Literal(heading = flag.heading));
    section += Entry(flag);
  }
  return section;
}

class ManualCommand final : public Command {
 public:
  ManualCommand() : Command({"manual", "", "Print the manual page, for man -l -"}) {}

  void Declare(Flags& /*flags*/) override {}

  ExitStatus Run(Job& /*job*/) override {
    std::string synopsis;
    std::string sections;
    for (const CommandUsage& command : DescribeCommands()) {
      synopsis += fmt::format("\\fBtieout {}\\fR {}{}\n", command.summary.name, Literal(command.summary.operands),
                              command.flags.empty() ? "" : " [FLAGS]");
      sections += Section(command);
    }
    std::string examples;
    for (const std::string& line : Split(kExamples, '\n')) examples += Literal(Trim(line)) + '\n';
    OutputFile("-").Write(fmt::format(
        ".TH TIEOUT 1 \"\" \"tieout {}\"\n.nh\n.ad l\n.SH NAME\ntieout \\- compare tables\n.SH SYNOPSIS\n.nf\n{}.fi\n"
        ".SH DESCRIPTION\n{}\n{}.SH \"EXIT STATUS\"\n{}\n.SH EXAMPLES\n.nf\n{}.fi\n",
        Version(), synopsis, kPurpose, sections, kExitStatuses, examples));
    return kSame;
  }
};

}  // namespace

std::unique_ptr<Command> MakeManualCommand() { return std::make_unique<ManualCommand>(); }

}  // namespace tieout
