#pragma once

#include <optional>

#include "connectors/sql/mysql/connection.h"
#include "tieout/note.h"

namespace tieout::mysql {

/// For the statement whose last row was just read. The server only warns where it cuts a value or a result short,
/// which is an error to us. Its other warnings give a note.
std::optional<Note> ReviewWarnings(Connection& connection);

}  // namespace tieout::mysql
