#include "connectors/formats/json/json_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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
  std::vector<size_t> places;
  for (const std::string_view row : block.rows) {
    const std::span<const JsonMember> members = is_utf8 ? parser.ParseUtf8(row) : parser.Parse(row);
    if (!parser.repeats_names()) places.clear();
    for (const JsonMember& member : members.subspan(places.size())) {
      const std::optional<size_t> known = Find(member.name, places.empty() ? 0 : places.back() + 1);
      const size_t place = places.emplace_back(known ? *known : Add(member.name, block.OffsetOf(member.place)));
      if (columns_.size() > kMost) return;
      if (place >= last_rows.size()) last_rows.resize(columns_.size());
      if (std::exchange(last_rows[place], row.data()) == row.data()) {
        throw JsonFault(member.place,
                        fmt::format("this row has the member \"{}\" twice; remove or rename one", member.name));
      }
    }
    for (size_t i = 0; i < members.size(); ++i) {
      JsonColumn& column = columns_[places[i]];
      column.kinds |= 1U << static_cast<unsigned>(members[i].kind) & ~(1U << static_cast<unsigned>(JsonKind::kNull));
      if (members[i].kind == JsonKind::kNumber) column.places = std::max(column.places, members[i].places);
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
