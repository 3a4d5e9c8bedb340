#include "connectors/formats/json/json_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "connectors/formats/text/stored_places.h"

namespace tieout {

size_t JsonColumns::Add(std::string_view name, uint64_t offset) {
  padded_names_.push_back(Buffer::CopyOf(name));
  places_.emplace(name, columns_.size());
  columns_.push_back({.name = std::string(name), .offset = offset});
  return columns_.size() - 1;
}

void JsonColumns::Survey(const JsonBlock& block, bool is_utf8) {
  RowParser parser;
  std::vector<const char*> last_rows;
  for (const std::string_view row : block.rows) {
    size_t next = 0;
    for (const JsonMember& member : is_utf8 ? parser.ParseUtf8(row) : parser.Parse(row)) {
      const std::optional<size_t> known = Find(member.name, next);
      const size_t place = known ? *known : Add(member.name, block.OffsetOf(member.place));
      if (columns_.size() > kMost) return;
      next = place + 1;
      if (place >= last_rows.size()) last_rows.resize(columns_.size());
      if (std::exchange(last_rows[place], row.data()) == row.data()) {
        throw JsonFault(member.place,
                        fmt::format("this row has the member \"{}\" twice; remove or rename one", member.name));
      }
      JsonColumn& column = columns_[place];
      if (member.kind != JsonKind::kNull) column.kinds |= 1U << static_cast<unsigned>(member.kind);
      if (member.kind == JsonKind::kNumber) column.places = std::max(column.places, PlacesToStore(member.text));
    }
  }
}

void JsonColumns::Merge(const JsonColumns& later) {
  for (size_t i = 0; i < later.columns_.size(); ++i) {
    const JsonColumn& theirs = later.columns_[i];
    const std::optional<size_t> known = Find(later.padded_names_[i].view(), i);
    JsonColumn& own = columns_[known ? *known : Add(theirs.name, theirs.offset)];
    own.kinds |= theirs.kinds;
    own.places = std::max(own.places, theirs.places);
  }
}

}  // namespace tieout
