#pragma once

#include <optional>
#include <string>

#include "result/remedy.h"

namespace tieout {

/// Describes a spelling that tieout does not read by itself, such as `$12.50` or a spreadsheet's day number.
struct Respelling {
  /// The words follow a column's name, as in "holds dates as YYYYMMDD".
  std::string words;
  /// This converts that spelling and no other, so it hides no real difference.
  Remedy remedy;
};

/// Finds the spelling in which `odd`, a printed cell of `side`, is the other side's cell `usual`.
std::optional<Respelling> FindRespelling(Side side, const std::string& odd, const std::string& usual);

}  // namespace tieout
