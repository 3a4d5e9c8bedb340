#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "values/type.h"

namespace tieout {

/// Describes how one value is encoded in an Avro file, and the field that it is read as.
struct AvroNode {
  enum class Encoding : uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,
    kFixed,
    kEnum,
    kRecord,
    /// An array or a map, each of whose items is the children in turn.
    kItems,
    /// A union whose branches all give cells of this node's type.
    kUnion,
    /// Any other union. It is read as a struct with a member for each branch but null.
    kMixedUnion,
  };

  Encoding encoding = Encoding::kNull;
  Field field = {};
  /// This is the size of a fixed value in bytes.
  uint32_t size = 0;
  std::vector<std::string> symbols = {};
  std::vector<AvroNode> children = {};
};

/// Parses a file's schema into a record of its columns. A schema that is no record gives the one column "value".
AvroNode ParseAvroSchema(std::string_view text, const std::string& file);

}  // namespace tieout
