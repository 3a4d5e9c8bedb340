#pragma once

#include <optional>

#include "connectors/sql/mysql/connection.h"
#include "tieout/note.h"

namespace tieout::mysql {

/// Checks the warnings of the statement whose last row was just read. Throws if the server cut a value or the result
/// short, which it reports only as a warning. Returns a note for any other warnings.
std::optional<Note> ReviewWarnings(Connection& connection);

}  // namespace tieout::mysql
