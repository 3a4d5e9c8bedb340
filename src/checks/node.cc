#include "checks/node.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"
#include "values/json_value.h"

namespace tieout {

const Node& Node::operator[](std::string_view name) const {
  static const Node kNothing;
  const auto found = std::ranges::find(children, name, &Node::key);
  return kind == Kind::kMap && found != children.end() ? *found : kNothing;
}

Node Node::With(std::string name, std::string value) const {
  Node map = *this;
  map.children.insert(map.children.begin(),
                      {.kind = Kind::kText, .key = std::move(name), .text = std::move(value), .place = place});
  return map;
}

bool Node::is_true() const { return kind == Kind::kText && Among(AsciiLower(text), {"true", "yes", "on"}); }
bool Node::is_false() const { return kind == Kind::kText && Among(AsciiLower(text), {"false", "no", "off"}); }

std::vector<std::string> Node::texts() const {
  if (kind == Kind::kText) return {text};
  std::vector<std::string> items(children.size());
  std::ranges::transform(children, items.begin(), &Node::text);
  return items;
}

std::vector<ColumnSetting> Node::pairs() const {
  std::vector<ColumnSetting> settings;
  settings.reserve(children.size());
  for (const Node& child : children) settings.push_back({.column = child.key, .text = child.text});
  return settings;
}

std::string Node::ToJson() const {
  if (kind == Kind::kNull) return "null";
  std::string json;
  if (kind == Kind::kText) {
    const std::optional<Value> bare = is_unquoted ? ParseJson(text) : std::nullopt;
    if (bare && bare->has_number()) return text;
    AppendJsonString(json, MakeValidUtf8(text));
    return json;
  }
  for (const Node& child : children) {
    if (!json.empty()) json += ',';
    if (kind == Kind::kMap) AppendJsonString(json, MakeValidUtf8(child.key)), json += ':';
    json += child.ToJson();
  }
  return kind == Kind::kMap ? '{' + json + '}' : '[' + json + ']';
}

std::string Node::ToYaml() const {
  if (kind <= Kind::kText) return kind == Kind::kNull ? "null" : (is_unquoted && is_true() ? text : YamlScalar(text));
  std::vector<std::string> items;
  items.reserve(children.size());
  for (const Node& child : children)
    items.push_back((kind == Kind::kMap ? YamlScalar(child.key) + ": " : "") + child.ToYaml());
  return kind == Kind::kMap ? "{" + Join(items) + "}" : "[" + Join(items) + "]";
}

bool Problems::IsExcused(const Problem& problem) const {
  const auto says = [&](std::string_view words) { return problem.message.find(words) != std::string::npos; };
  return (!excused_.empty() && says("{{ ")) || (excused_.contains(problem.place) && says(" takes "));
}

void Problems::ThrowIfAny() const {
  std::vector<std::string> lines;
  std::set<std::string> seen;
  for (const Problem& problem : list_) {
    // A YAML alias is validated wherever it is used, so the same problem may be listed several times.
    std::string line = fmt::format("{}: {}", problem.place, problem.message);
    if (seen.insert(line).second) lines.push_back(std::move(line));
  }
  if (lines.size() > 1) Fail("{}:\n  {}", Counted(lines.size(), "problem"), Join(lines, "\n  "));
  if (!lines.empty()) throw Error(lines[0]);
}

}  // namespace tieout
