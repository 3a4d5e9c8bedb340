#pragma once

#include <string_view>
#include <vector>

#include "connectors/formats/json/row_parser.h"

namespace tieout {

/// Parses the usual row, several times as fast as simdjson can when it is given one row at a time. Such a row is an
/// object on one line, whose values are not nested and whose strings have no escapes.
///
/// Returns the size of the object at the start of `text`, or 0 if it is not such a row. The text must lie in a
/// `Buffer`. It is not checked to be UTF-8.
size_t ParseFlatRow(std::string_view text, std::vector<JsonMember>& members);

}  // namespace tieout
