#include "values/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "values/calendar.h"

namespace tieout {
namespace {

void AppendJson(std::string& to, const Value& value) {
  if (!value.has_items()) {
    if (value.kind() <= Value::Kind::kNumber) {
      to += value.ToString();
    } else {
      AppendJsonString(to, value.ToString());
    }
    return;
  }
  const bool is_object = value.kind() == Value::Kind::kObject;
  to += is_object ? '{' : '[';
  const std::span<const Value> items = value.items();
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) to += is_object && i % 2 == 1 ? ": " : ", ";
    if (is_object && i % 2 == 0) {
      AppendJsonString(to, items[i].ToString());
    } else {
      AppendJson(to, items[i]);
    }
  }
  to += is_object ? '}' : ']';
}

}  // namespace

Value Value::Holding(Kind kind, std::string bytes) {
  auto owned = std::make_shared<const std::string>(std::move(bytes));
  Value value = Viewing(kind, *owned);
  value.owned_ = std::move(owned);
  return value;
}

Value Value::WithItems(Kind kind, std::vector<Value> items) {
  Value value;
  value.kind_ = kind;
  value.owned_ = std::make_shared<const std::vector<Value>>(std::move(items));
  return value;
}

Value Value::List(std::vector<Value> items) { return WithItems(Value::Kind::kList, std::move(items)); }

Value Value::Object(std::vector<Value> names_and_values) {
  std::vector<size_t> order(names_and_values.size() / 2);
  std::iota(order.begin(), order.end(), size_t{0});
  // The sort is stable because readers take the last value of a repeated name, so the order of repeats matters.
  std::ranges::stable_sort(order,
                           [&](size_t a, size_t b) { return names_and_values[2 * a] < names_and_values[2 * b]; });
  std::vector<Value> sorted;
  sorted.reserve(names_and_values.size());
  for (const size_t member : order) {
    sorted.push_back(std::move(names_and_values[2 * member]));
    sorted.push_back(std::move(names_and_values[2 * member + 1]));
  }
  return WithItems(Value::Kind::kObject, std::move(sorted));
}

std::span<const Value> Value::items() const {
  if (!has_items()) return {};
  return *static_cast<const std::vector<Value>*>(owned_.get());
}

Value Value::Owned() const {
  if (has_bytes()) return owned_ ? *this : Holding(kind_, std::string(bytes_));
  if (!has_items()) return *this;
  std::vector<Value> copies;
  copies.reserve(items().size());
  for (const Value& item : items()) copies.push_back(item.Owned());
  return WithItems(kind_, std::move(copies));
}

void Value::AppendCanonical(std::string& to) const {
  to += static_cast<char>(kind_);
  if (has_number()) number_.AppendCanonical(to);
  if (has_bytes()) {
    AppendRaw(to, bytes_.size());
    to += bytes_;
  }
  if (has_items()) {
    AppendRaw(to, items().size());
    for (const Value& item : items()) item.AppendCanonical(to);
  }
}

std::string Value::ToString() const {
  switch (kind_) {
    case Kind::kNull: return "null";
    case Kind::kBoolean: return number_.sign() != 0 ? "true" : "false";
    case Kind::kNumber: return number_.ToString();
    case Kind::kInstant: return PrintTimestamp(number_);
    case Kind::kTime:
    case Kind::kDuration: return PrintClock(number_);
    case Kind::kText: return std::string(bytes_);
    case Kind::kBytes: return PrintBytes(bytes_);
    case Value::Kind::kList:
    case Value::Kind::kObject: break;
  }
  std::string json;
  AppendJson(json, *this);
  return json;
}

std::weak_ordering operator<=>(const Value& a, const Value& b) {
  if (a.kind_ != b.kind_) return a.kind_ <=> b.kind_;
  if (a.has_number()) return a.number_ <=> b.number_;
  if (a.has_bytes()) return a.bytes_ <=> b.bytes_;
  return std::lexicographical_compare_three_way(a.items().begin(), a.items().end(), b.items().begin(), b.items().end());
}

std::string PrintBytes(std::string_view bytes) {
  std::string printed = "\\x";
  for (const char byte : bytes) fmt::format_to(std::back_inserter(printed), "{:02x}", static_cast<unsigned char>(byte));
  return printed;
}

void AppendJsonString(std::string& to, std::string_view text) {
  to += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      to += {'\\', c};
    } else if (c == '\n') {
      to += "\\n";
    } else if (static_cast<unsigned char>(c) < ' ') {
      to += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      to += c;
    }
  }
  to += '"';
}

}  // namespace tieout
