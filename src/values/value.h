#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "values/decimal.h"

namespace tieout {

/// Holds what one cell means, whatever its type and spelling. Two cells are equal exactly when their values are.
class Value {
 public:
  /// Values of different kinds are ordered as listed.
  enum class Kind : uint8_t { kNull, kBoolean, kNumber, kInstant, kTime, kDuration, kText, kBytes, kList, kObject };

  Value() = default;
  /// Makes a number, or a time in seconds.
  Value(Kind kind, Decimal number) : number_(std::move(number)), kind_(kind) {}
  static Value Boolean(bool truth) { return {Kind::kBoolean, Decimal(truth ? 1 : 0)}; }
  static Value Number(Decimal number) { return {Kind::kNumber, std::move(number)}; }
  /// Makes a value that views text or bytes without copying them. They must outlive the value.
  static Value Viewing(Kind kind, std::string_view bytes) {
    Value value;
    value.kind_ = kind;
    value.bytes_ = bytes;
    return value;
  }
  static Value Holding(Kind kind, std::string bytes);
  static Value List(std::vector<Value> items);
  /// Makes an object from alternating names and values. The members may come in any order.
  static Value Object(std::vector<Value> names_and_values);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::kNull; }
  bool is_temporal() const { return kind_ >= Kind::kInstant && kind_ <= Kind::kDuration; }
  bool has_number() const { return kind_ >= Kind::kBoolean && kind_ <= Kind::kDuration; }
  bool has_bytes() const { return kind_ == Kind::kText || kind_ == Kind::kBytes; }
  bool has_items() const { return kind_ >= Kind::kList; }

  const Decimal& number() const { return number_; }
  std::string_view bytes() const { return bytes_; }
  /// Returns a list's items, or an object's alternating names and values, ordered by name.
  std::span<const Value> items() const;

  /// Returns a copy that owns all its bytes.
  Value Owned() const;
  /// Appends bytes that are equal exactly when the values are, and are never a prefix of another value's.
  void AppendCanonical(std::string& to) const;
  /// Prints the value for people, with instants in UTC. For a cell, prefer `PrintCell`, which knows its type.
  std::string ToString() const;

  /// NULL sorts first, numbers sort by value, and text sorts by its bytes.
  friend std::weak_ordering operator<=>(const Value& a, const Value& b);
  friend bool operator==(const Value& a, const Value& b) { return (a <=> b) == 0; }

 private:
  static Value WithItems(Kind kind, std::vector<Value> items);

  Decimal number_;
  std::string_view bytes_;
  /// Owns the string that `bytes_` views, if any, or the items.
  std::shared_ptr<const void> owned_;
  Kind kind_ = Kind::kNull;
};

/// Prints `\x` followed by two hexadecimal digits for each byte.
std::string PrintBytes(std::string_view bytes);
void AppendJsonString(std::string& to, std::string_view text);

class Archive;
void Transfer(Archive& archive, Decimal& number);
void Transfer(Archive& archive, Value& value);

}  // namespace tieout
