// An input is one line of a file of accepted rows.

#include "action/accepted/accepted_line.h"
#include "support/target.h"

namespace tieout::fuzz {

void Accepted(std::string_view input) {
  const std::string written = AcceptedLine::Parse(input).ToJson();
  Require(AcceptedLine::Parse(written).ToJson() == written, "a line that was written reads back the same");
}

}  // namespace tieout::fuzz
