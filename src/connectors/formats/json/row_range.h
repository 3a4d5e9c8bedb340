#pragma once

#include <optional>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/json/row_cutter.h"
#include "tieout/note.h"

namespace tieout {

struct RowRange {
  ByteRange bytes;
  /// Says what was left out around the rows.
  std::optional<Note> note;
};

/// All of the file but its byte-order mark, unless that is one object whose only filled array holds objects, as an
/// API sends them. JSON Lines, by `format` or else by the file's name, have no such wrapper.
RowRange FindRows(const File& file, const std::string& format, const Context& context);

}  // namespace tieout
