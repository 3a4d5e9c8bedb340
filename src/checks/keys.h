#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/node.h"

namespace tieout {

/// Describes a key that a map may have. The same description validates a suite and gives its JSON Schema.
struct Key {
  enum class Shape : uint8_t {
    kText,
    kSwitch,
    kCount,
    /// The value is a number that is not below 0.
    kAmount,
    /// The value is one text, or a list of at least one.
    kTexts,
    /// The value is one text, or a list that may be empty.
    kAnyTexts,
    kSwitchOrTexts,
    /// The value maps any names to texts.
    kPairs,
    kTextsOrPairs,
    /// The value is a map whose keys are described by `members`.
    kSection,
    /// The value is a list of maps. The code that reads them validates them.
    kRecords,
  };

  std::string name;
  Shape shape;
  std::string help;
  bool is_required = false;
  /// If not empty, this lists the only texts that the value may hold.
  std::vector<std::string> choices = {};
  std::vector<Key> members = {};

  Key Required() const;
  Key OneOf(std::vector<std::string> words) const;
  Key Holding(std::vector<Key> keys) const;
};
using Keys = std::vector<Key>;

Keys operator+(Keys first, const Keys& second);

/// Returns whether the node is a map whose keys are known, complete and of the right shapes. `owner` names the map in
/// messages, as in "a datasource".
bool Validate(const Node& node, const Keys& keys, const std::string& owner, Problems& problems);

}  // namespace tieout
