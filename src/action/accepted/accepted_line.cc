#include "action/accepted/accepted_line.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "values/calendar.h"
#include "values/json_value.h"

namespace tieout {
namespace {

using Kind = Value::Kind;

std::string TextMember(std::string_view name, const Value& value) {
  if (value.kind() != Kind::kText) Fail("{} takes text in double quotes", name);
  return std::string(value.bytes());
}

AcceptedLine::Cells ParseCells(std::string_view name, const Value& object) {
  if (object.kind() != Kind::kObject) Fail(R"({} takes an object such as {{"id": "7"}})", name);
  AcceptedLine::Cells cells;
  cells.reserve(object.items().size() / 2);
  for (size_t i = 0; i < object.items().size(); i += 2) {
    const Value& value = object.items()[i + 1];
    const bool is_digest =
        value.kind() == Kind::kObject && value.items().size() == 2 && value.items()[0].bytes() == "digest";
    cells.push_back({.name = std::string(object.items()[i].bytes()), .text = std::nullopt, .is_digest = is_digest});
    if (!value.is_null()) cells.back().text = (is_digest ? value.items()[1] : value).ToString();
  }
  return cells;
}

std::string ParseExpiry(const std::string& text) {
  if (text.empty() || (text.size() == 10 && text[4] == '-' && ParseTimestamp(text))) return text;
  Fail("expires is \"{}\"; write the last day on which the row is accepted as YYYY-MM-DD", text);
}

void CheckCellsFitStatus(const AcceptedLine& line) {
  const auto has_digest = [](const AcceptedLine::Cells& cells) {
    return std::ranges::any_of(cells, &AcceptedLine::Cell::is_digest);
  };
  if (line.salt.empty() && (has_digest(line.key) || std::ranges::any_of(line.sides, has_digest)))
    Fail("a digest needs the line's salt; restore it, or write the file again with {}", "write-accepted"_option);
  const auto name_of = &AcceptedLine::Cell::name;
  if (line.status == Status::kChanged) {
    if (line.sides[kLeft].empty() || !std::ranges::equal(line.sides[kLeft], line.sides[kRight], {}, name_of, name_of))
      Fail("a changed row needs each changed cell in both left and right");
  } else if (const Side absent = line.status == Status::kRemoved ? kRight : kLeft; !line.sides[absent].empty()) {
    Fail("a row that is {} has cells only in {}", NameOf(line.status), NameOf(Other(absent)));
  }
}

[[noreturn]] void FailAsNoObject(std::string_view text) {
  if (text.starts_with("<<<<<<<") || text.starts_with("=======") || text.starts_with(">>>>>>>"))
    Fail("this is the mark of a merge conflict; keep the lines of both versions, and delete the marks");
  Fail(R"(this line is not one JSON object; each row needs a line of its own, such as {})",
       R"({"status":"changed","key":{"id":"7"},"left":{"price":"1"},"right":{"price":"2"}})");
}

void AppendCells(std::string_view member, const AcceptedLine::Cells& cells, std::string& to) {
  if (cells.empty()) return;
  to.append(",\"").append(member).append("\":");
  for (const AcceptedLine::Cell& cell : cells) {
    AppendJsonString(to += &cell == cells.data() ? '{' : ',', cell.name);
    to += cell.is_digest ? R"(:{"digest":)" : ":";
    cell.text ? AppendJsonString(to, *cell.text) : void(to += "null");
    if (cell.is_digest) to += '}';
  }
  to += '}';
}

}  // namespace

AcceptedLine AcceptedLine::Parse(std::string_view text) {
  static const std::vector<std::string> kMembers = {"status", "key",  "row",    "left",
                                                    "right",  "salt", "reason", "expires"};
  static const std::vector<std::string> kStatusNames = {"changed", "removed", "added"};
  const std::optional<Value> json = ParseJson(text);
  if (!json || json->kind() != Kind::kObject) FailAsNoObject(text);
  AcceptedLine line;
  bool has_status = false;
  for (size_t i = 0; i < json->items().size(); i += 2) {
    const std::string_view name = json->items()[i].bytes();
    const Value& value = json->items()[i + 1];
    // A misspelled `expires` would otherwise accept a row for ever.
    if (std::ranges::count(kMembers, name) == 0) Fail("a line has no member \"{}\"; {}", name, Suggest(name, kMembers));
    if (value.is_null()) continue;
    has_status |= name == "status";
    if (name == "status") line.status = kStatuses.at(Choose("status", TextMember(name, value), kStatusNames));
    if (name == "key") line.key = ParseCells(name, value);
    if (name == "row") line.row = ParseNumber("row", value.ToString(), 1, UINT64_MAX);
    if (name == "left" || name == "right") line.sides[name == "left" ? kLeft : kRight] = ParseCells(name, value);
    if (name == "salt") line.salt = TextMember(name, value);
    if (name == "reason") line.annotation.reason = TextMember(name, value);
    if (name == "expires") line.annotation.expires = ParseExpiry(value.ToString());
  }
  if (!has_status) Fail("the line needs a status: changed, removed or added");
  CheckCellsFitStatus(line);
  return line;
}

std::string AcceptedLine::ToJson() const {
  std::string json = fmt::format(R"({{"status":"{}")", NameOf(status));
  if (row) json += fmt::format(R"(,"row":{})", *row);
  AppendCells("key", key, json);
  for (const Side side : kSides) AppendCells(NameOf(side), sides[side], json);
  if (!salt.empty()) AppendJsonString(json += R"(,"salt":)", salt);
  if (!annotation.reason.empty()) AppendJsonString(json += R"(,"reason":)", annotation.reason);
  if (!annotation.expires.empty()) AppendJsonString(json += R"(,"expires":)", annotation.expires);
  return json + '}';
}

}  // namespace tieout
