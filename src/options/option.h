#pragma once

#include <string>

#include "base/message.h"
#include "tieout/options.h"

namespace tieout {

/// Returns the option of that name, or null.
const Option* FindOption(OptionName wanted);

/// Returns whether a `data_diff` check takes the option as one of its own keys.
bool IsCheckKey(const Option& option);

/// Returns the message with its options spelled for a front end. One that the front end lacks is spelled as a flag.
std::string Spell(const Message& message, OptionSpelling spelling);

/// Makes a message about one table name that table's own reading options: `--skip-rows` becomes `--left-skip-rows`.
Message ForSide(const Message& message, Side side);

}  // namespace tieout
