#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// What an ORC file's footer says about its values and Arrow's adapter drops: which text is a padded CHAR, which
/// integers are Spark's timestamps, and whether early dates are Julian. It throws `ArrowFailure`.
class OrcFooter {
 public:
  /// From the serialized `FileTail` message.
  explicit OrcFooter(std::string_view tail);

  /// What a column is, given what the adapter takes it for.
  Type TrueType(int column, Type type) const;
  /// Gives cells from the adapter their true values.
  void Mend(int column, const Type& type, Column& cells) const;

 private:
  /// One of the file's types. The first is the struct of all columns.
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
