#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/formats/json/row_cutter.h"
#include "connectors/formats/json/row_parser.h"

namespace tieout {

struct JsonColumn {
  std::string name;
  /// The file offset of the first member with this name.
  uint64_t offset = 0;
  /// Has a bit set for each `JsonKind` that the column holds, other than null.
  unsigned kinds = 0;
  /// The most decimal places that any of its numbers has.
  int32_t places = 0;

  bool Holds(JsonKind kind) const { return (kinds >> static_cast<unsigned>(kind) & 1U) != 0; }
  bool is_mixed() const { return (kinds & (kinds - 1)) != 0; }
};

/// Collects the members of a set of rows as columns, in the order in which they first appear.
class JsonColumns {
 public:
  /// Limits the columns, because each costs a slot in every row, and more would suggest that the names are data.
  static constexpr size_t kMost = 10'000;

  const std::vector<JsonColumn>& all() const { return columns_; }

  /// Returns a column's index. `guess` is tried first, because most rows have their members in the same order.
  /// The name must be padded like a `Buffer`.
  [[gnu::always_inline]] std::optional<size_t> Find(std::string_view name, size_t guess) const {
    if (guess < columns_.size() && SameBytes(padded_names_[guess].view(), name)) return guess;
    const auto found = places_.find(name);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Validates a block's rows and adds their members. Stops past `kMost` columns. May throw a `JsonFault`.
  void Survey(const JsonBlock& block, bool is_utf8);
  void Merge(const JsonColumns& later);

 private:
  size_t Add(std::string_view name, uint64_t offset);

  std::vector<JsonColumn> columns_;
  std::vector<Buffer> padded_names_;
  std::map<std::string, size_t, std::less<>> places_;
};

}  // namespace tieout
