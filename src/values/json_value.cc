#include "values/json_value.h"
#include "base/text.h"
#include "values/calendar.h"

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

namespace tieout {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the library names these.
class ValueBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return Add(Value()); }
  bool boolean(bool truth) override { return Add(Value::Boolean(truth)); }
  bool number_integer(number_integer_t number) override { return Add(Value::Number(Decimal(number))); }
  bool number_unsigned(number_unsigned_t number) override { return Add(Value::Number(Decimal(number))); }
  bool number_float(number_float_t /*rounded*/, const string_t& written) override {
    std::optional<Decimal> number = Decimal::Parse(written);
    return number && Add(Value::Number(std::move(*number)));
  }
  bool string(string_t& text) override { return Add(Value::Holding(Value::Kind::kText, text)); }
  bool key(string_t& name) override { return string(name); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(); }
  bool start_array(size_t /*size*/) override { return Open(); }
  bool end_object() override { return Add(Value::Object(Close())); }
  bool end_array() override { return Add(Value::List(Close())); }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const nlohmann::json::exception& /*why*/) override {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)

  Value Finish() { return std::move(open_[0][0]); }

 private:
  bool Add(Value value) {
    open_.back().push_back(std::move(value));
    return true;
  }

  bool Open() {
    constexpr size_t kMaxDepth = 256;
    open_.emplace_back();
    return open_.size() <= kMaxDepth + 1;
  }

  std::vector<Value> Close() {
    std::vector<Value> items = std::move(open_.back());
    open_.pop_back();
    return items;
  }

  std::vector<std::vector<Value>> open_{1};
};

}  // namespace

std::optional<Value> ParseJson(std::string_view text) {
  ValueBuilder builder;
  // The library takes a zero byte for the end of the text, and would drop what follows it.
  if (text.find('\0') != std::string_view::npos || !nlohmann::json::sax_parse(text, &builder)) return std::nullopt;
  return builder.Finish();
}

std::optional<Value> MongoValue(const Value& json) {
  if (json.kind() != Value::Kind::kObject || json.items().size() != 2) return std::nullopt;
  const std::string_view name = json.items()[0].bytes();
  const Value& inner = json.items()[1];
  if (inner.kind() == Value::Kind::kText && (name == "$oid" || name == "$date")) return inner;
  if (inner.kind() == Value::Kind::kText &&
      Among(name, {"$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"})) {
    const std::optional<Decimal> number = Decimal::Parse(inner.bytes());
    return number ? std::optional(Value::Number(*number)) : std::nullopt;
  }
  // A date outside the years 1970 to 9999 is a count of milliseconds.
  const std::optional<Value> count = name == "$date" ? MongoValue(inner) : std::nullopt;
  const std::optional<Int128> whole =
      count && count->kind() == Value::Kind::kNumber ? count->number().Scaled(0) : std::nullopt;
  if (!whole || *whole != static_cast<int64_t>(*whole)) return std::nullopt;
  return Value::Holding(Value::Kind::kText, PrintTimestamp(Decimal(*whole, -3)) + "Z");
}

}  // namespace tieout
