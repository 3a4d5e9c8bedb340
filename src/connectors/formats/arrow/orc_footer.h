#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Holds the facts in an ORC footer that Arrow's adapter drops: which text is a padded CHAR, which integers are Spark
/// timestamps, and whether early dates are Julian. It may throw `ArrowFailure`.
class OrcFooter {
 public:
  /// Parses the serialized `FileTail` message.
  explicit OrcFooter(std::string_view tail);

  /// Returns a column's real type, given the type that the adapter reports.
  Type TrueType(int column, Type type) const;
  /// Corrects the values of cells that the adapter read.
  void Mend(int column, const Type& type, Column& cells) const;

 private:
  /// Describes one of the file's types. The first node is the struct of all columns.
  struct Node {
    uint64_t kind = 0;
    uint64_t precision = 0;
    bool is_spark_timestamp = false;
    std::vector<size_t> children;
  };

  static Node ParseNode(std::string_view message);
  const Node& ChildOf(const Node& node, size_t child) const;
  void Retype(const Node& node, Type& type) const;
  bool NeedsMending(const Node& node) const;
  void AppendMended(const Node& node, const Type& type, std::string_view cell, std::string& to) const;

  std::vector<Node> nodes_;
  bool has_julian_dates_ = false;
};

}  // namespace tieout
