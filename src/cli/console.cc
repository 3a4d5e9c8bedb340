#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/url.h"
#include "tieout/result.h"

namespace tieout {

void PrintDiagnostic(std::string_view severity, std::string_view message) {
  std::vector<std::string> lines = Split(message, '\n');
  for (std::string& line : lines) line = MakeVisible(MaskUrlsIn(line));
  const std::string label =
      TerminalStyle::Of(STDERR_FILENO).colour ? fmt::format("\x1b[1;31m{}\x1b[0m", severity) : std::string(severity);
  WriteAll(STDERR_FILENO, fmt::format("tieout: {}: {}\n", label, Join(lines, "\n")));
}

void PrintStats(const Job& job) { WriteAll(STDERR_FILENO, job.Statistics()); }

}  // namespace tieout
