#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/json/row_cutter.h"
#include "tieout/note.h"

namespace tieout {

struct RowRange {
  ByteRange bytes;
  /// Says what was left out around the rows.
  std::optional<Note> note = std::nullopt;
  std::vector<std::string> wrapper_members = {};
};

/// Finds the part of a file that holds the rows, which is usually everything after the byte-order mark. If the file is
/// one object whose only non-empty array holds objects, as an API sends them, it is that array. JSON Lines, chosen by
/// `format` or else by the file's name, never have such a wrapper.
RowRange FindRows(const File& file, const std::string& format, const Context& context);

}  // namespace tieout
