#include "connectors/formats/json/row_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/json/brackets.h"
#include "connectors/formats/json/json_fault.h"
#include "connectors/formats/text/stored_places.h"
#include "values/json_value.h"

namespace tieout {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(Buffer::kPadding >= simdjson::SIMDJSON_PADDING);

/// Validates the syntax of a number, because simdjson does so only when it converts, and so rounds, the number.
bool IsNumber(std::string_view token) {
  size_t at = 0;
  const auto take = [&](char c) {
    const bool is_there = at < token.size() && AsciiLower(token[at]) == c;
    at += static_cast<size_t>(is_there);
    return is_there;
  };
  const auto take_digits = [&] {
    const size_t first = at;
    while (at < token.size() && IsDigit(token[at])) ++at;
    return at > first;
  };
  take('-');
  if (!take('0') && !take_digits()) return token == "NaN" || token.substr(at) == "Infinity";
  if (take('.') && !take_digits()) return false;
  if (take('e')) {
    if (!take('-')) take('+');
    if (!take_digits()) return false;
  }
  return at == token.size();
}

std::optional<JsonKind> KindOfBareToken(std::string_view token) {
  if (token == "true" || token == "false") return JsonKind::kBoolean;
  if (token == "null") return JsonKind::kNull;
  return IsNumber(token) ? std::optional(JsonKind::kNumber) : std::nullopt;
}

std::string_view TokenOf(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() &&
         (token.back() == ' ' || token.back() == '\n' || token.back() == '\r' || token.back() == '\t'))
    token.remove_suffix(1);
  return token;
}

const char* FirstStrayByte(std::string_view text) {
  const char* at = text.data();
  while (!text.empty() && TakeCodePoint(text) < kStrayByte) at = text.data();
  return at;
}

}  // namespace

class RowParser::Walk {
 public:
  std::span<const JsonMember> Parse(std::string_view row) {
    members_.clear();
    nested_.clear();
    // Reserving keeps the buffer from being reallocated, which would invalidate the members' views.
    nested_.reserve(row.size());
    last_ = row.data();
    next_escape_ = row.data() + std::min(row.find('\\'), row.size());
    end_ = row.data() + row.size();
    ondemand::document document;
    const simdjson::error_code error = parser_.iterate(row, row.size() + Buffer::kPadding).get(document);
    if (error == simdjson::UTF8_ERROR)
      throw JsonFault(FirstStrayByte(row),
                      Message::Format("this byte is not UTF-8; name the file's encoding with {}", "encoding"_option));
    for (auto result : Checked(error == simdjson::SUCCESS ? document.get_object() : error)) {
      ondemand::field field = Checked(std::move(result));
      JsonMember& member = members_.emplace_back();
      member.name = field.escaped_key();
      member.place = last_ = member.name.data() - 1;
      if (HasEscapes(member.name)) member.name = Checked(field.unescaped_key());
      ReadValue(field.value(), member);
    }
    if (!document.at_end()) Refuse(simdjson::TAPE_ERROR);
    return members_;
  }

 private:
  /// Returns whether `part` has a backslash. Call it for the row's parts in order: most have none, so one search covers
  /// many of them.
  bool HasEscapes(std::string_view part) {
    const char* const after = part.data() + part.size();
    if (next_escape_ >= after) return false;
    next_escape_ = std::find(after, end_, '\\');
    return true;
  }

  template <typename T>
  T Checked(simdjson::simdjson_result<T>&& result) const {
    if (result.error() != simdjson::SUCCESS) [[unlikely]] {
      Refuse(result.error());
    }
    return std::move(result).value_unsafe();
  }

  [[noreturn]] void Refuse(simdjson::error_code error) const {
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::UNESCAPED_CHARS)
      throw JsonFault(last_, "bad JSON: a string in this row holds a bare tab or control character; escape it");
    if (error == simdjson::STRING_ERROR)
      throw JsonFault(last_, R"(bad JSON: this string has an unknown escape; write a backslash as \\)");
    throw JsonFault(last_,
                    "bad JSON after this: a comma, a colon, a bracket or the double quotes of a name are missing or "
                    "out of place; mend the row");
  }

  void ReadValue(ondemand::value& value, JsonMember& member) {
    const std::string_view token = TokenOf(value);
    last_ = token.data();
    if (token.starts_with('"')) {
      member.kind = JsonKind::kString;
      member.text = ReadString(value, token);
    } else if (token == "{" || token == "[") {
      const size_t begin = nested_.size();
      AppendNested(value);
      member.kind = JsonKind::kNested;
      member.text = std::string_view(nested_).substr(begin);
      if (member.text.starts_with(R"({"$)")) UnwrapMongoValue(member);
    } else {
      member.kind = CheckBareToken(token);
      member.text = token;
      member.places = PlacesToStore(token);
    }
  }

  /// Replaces MongoDB's `{"$oid": …}`, `{"$date": …}` or `{"$number…": …}` with the value that it stands for.
  void UnwrapMongoValue(JsonMember& member) {
    const std::optional<Value> json = ParseJson(member.text);
    const std::optional<Value> value = json ? MongoValue(*json) : std::nullopt;
    if (!value) return;
    // The value is never longer than its wrapper, whose place it takes.
    nested_.resize(nested_.size() - member.text.size());
    const size_t begin = nested_.size();
    nested_ += value->kind() == Value::Kind::kNumber ? json->items()[1].bytes() : value->bytes();
    member.kind = value->kind() == Value::Kind::kNumber ? JsonKind::kNumber : JsonKind::kString;
    member.text = std::string_view(nested_).substr(begin);
    member.places = PlacesToStore(member.text);
  }

  static JsonKind CheckBareToken(std::string_view token) {
    if (const std::optional<JsonKind> kind = KindOfBareToken(token)) return *kind;
    throw JsonFault(token.data(),
                    "bad JSON: no value stands here; write a number, true, false, null, or text in double quotes");
  }

  std::string_view ReadString(ondemand::value& value, std::string_view token) {
    // Half of a surrogate pair, which JavaScript leaves where it cuts text, is kept as three bytes of its own.
    if (HasEscapes(token)) return Checked(value.get_wobbly_string());
    Checked(value.get_raw_json_string());
    return token.substr(1, token.size() - 2);
  }

  void AppendNested(ondemand::value& value) {
    // Only a file that changed after it was measured can be nested this deeply.
    if (static_cast<size_t>(value.current_depth()) >= parser_.max_depth() / 2) Refuse(simdjson::DEPTH_ERROR);
    const std::string_view token = TokenOf(value);
    last_ = token.data();
    nested_ += token;
    const size_t first = nested_.size();
    if (token == "{") {
      for (auto result : Checked(value.get_object())) {
        ondemand::field field = Checked(std::move(result));
        const std::string_view name = field.escaped_key();
        last_ = name.data() - 1;
        if (HasEscapes(name)) Checked(field.unescaped_key(/*allow_replacement=*/true));
        ((nested_ += nested_.size() > first ? ",\"" : "\"") += name) += "\":";
        AppendNested(field.value());
      }
      nested_ += '}';
    } else if (token == "[") {
      for (auto result : Checked(value.get_array())) {
        ondemand::value item = Checked(std::move(result));
        if (nested_.size() > first) nested_ += ',';
        AppendNested(item);
      }
      nested_ += ']';
    } else if (token.starts_with('"')) {
      ReadString(value, token);
    } else {
      CheckBareToken(token);
    }
  }

  ondemand::parser parser_;
  std::vector<JsonMember> members_;
  std::string nested_;
  /// Points to the last name or value that the parser reached.
  const char* last_ = nullptr;
  const char* next_escape_ = nullptr;
  const char* end_ = nullptr;
};

RowParser::RowParser() : walk_(std::make_unique<Walk>()) {}
RowParser::~RowParser() = default;

std::span<const JsonMember> RowParser::Parse(std::string_view row) { return walk_->Parse(row); }

std::span<const JsonMember> RowParser::ParseUtf8(std::string_view row) {
  if (flat_.Parse(row) == row.size()) return flat_.members();
  if (!row.starts_with('{') || MeasureObject(row) != row.size()) throw JsonFault(row.data(), "this is not one row");
  return Parse(row);
}

bool ReadsAsJson(std::string_view text) {
  if (KindOfBareToken(text) || ParseJson(text)) return true;
  if (!(text.starts_with('[') && text.ends_with(']')) && !(text.starts_with('{') && text.ends_with('}'))) return false;
  // `ParseJson` rejects text that holds NaN or a number beyond a double's range, so try the row parser too.
  const Buffer row = Buffer::CopyOf("{\"\":" + std::string(text) + "}");
  try {
    return MeasureObject(row.view()) == row.size() && RowParser().Parse(row.view()).size() == 1;
  } catch (const JsonFault&) {
    return false;
  }
}

}  // namespace tieout
