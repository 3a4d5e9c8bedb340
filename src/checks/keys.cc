#include "checks/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "values/decimal.h"

namespace tieout {
namespace {

using enum Key::Shape;

bool AllChildrenAre(const Node& node, Node::Kind kind) {
  return std::ranges::all_of(node.children, [&](const Node& child) { return child.kind == kind; });
}

bool HasShape(const Node& node, Key::Shape shape) {
  const bool is_text = node.kind == Node::Kind::kText;
  const bool is_texts =
      is_text || (node.kind == Node::Kind::kList && !node.children.empty() && AllChildrenAre(node, Node::Kind::kText));
  const bool is_pairs = node.kind == Node::Kind::kMap && AllChildrenAre(node, Node::Kind::kText);
  const std::optional<Decimal> number = Decimal::Parse(node.text);
  switch (shape) {
    case kText: return is_text;
    case kSwitch: return node.is_true() || node.is_false();
    case kCount: return ParseCount(node.text).has_value();
    case kAmount: return number && number->is_finite() && number->sign() >= 0;
    case kAnyTexts: return is_texts || (node.kind == Node::Kind::kList && node.children.empty());
    case kTexts:
    case kSwitchOrTexts: return is_texts;
    case kPairs: return is_pairs;
    case kTextsOrPairs: return is_texts || is_pairs;
    case kSection: return node.kind == Node::Kind::kMap;
    case kRecords: break;
  }
  return node.kind == Node::Kind::kList;
}

void ValidateMember(const Node& member, const Key& key, Problems& problems) {
  static constexpr std::array kWanted = {"one value",
                                         "true or false",
                                         "a whole number",
                                         "a number that is not below 0",
                                         "one value or a list of at least one",
                                         "one value or a list",
                                         "true, false or a list of at least one column",
                                         "a map from names to single values",
                                         "one value, a list, or a map from columns to values",
                                         "a map",
                                         "a list"};
  if (!HasShape(member, key.shape)) {
    const std::string choices = key.choices.empty() ? "" : " of " + Join(key.choices);
    return problems.Add(member,
                        fmt::format("{} takes {}{}", key.name, kWanted[static_cast<size_t>(key.shape)], choices));
  }
  if (key.shape == kSection && !key.members.empty()) Validate(member, key.members, key.name, problems);
  for (const std::string& text : key.choices.empty() ? key.choices : member.texts()) {
    if (std::ranges::count(key.choices, text) == 0)
      problems.Add(member, fmt::format("{} cannot be \"{}\"; {}", key.name, text, Suggest(text, key.choices)));
  }
}

}  // namespace

Key Key::Required() const {
  Key key = *this;
  key.is_required = true;
  return key;
}

Key Key::OneOf(std::vector<std::string> words) const {
  Key key = *this;
  key.choices = std::move(words);
  return key;
}

Key Key::Holding(std::vector<Key> keys) const {
  Key key = *this;
  key.members = std::move(keys);
  return key;
}

Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool Validate(const Node& node, const Keys& keys, const std::string& owner, Problems& problems) {
  const size_t before = problems.count();
  if (node.kind != Node::Kind::kMap) {
    problems.Add(node, fmt::format("{} is a map, with keys such as {}", owner, keys[0].name));
    return false;
  }
  for (const Node& member : node.children) {
    const auto key = std::ranges::find(keys, member.key, &Key::name);
    if (key != keys.end() && member) ValidateMember(member, *key, problems);
    // Keys that begin with x- are free to hold YAML anchors, as in Docker Compose files.
    if (key != keys.end() || member.key.starts_with("x-")) continue;
    std::vector<std::string> names(keys.size());
    std::ranges::transform(keys, names.begin(), &Key::name);
    problems.Add(member, fmt::format("{} has no key \"{}\"; {}", owner, member.key, Suggest(member.key, names)));
  }
  for (const Key& key : keys) {
    const Node& member = node[key.name];
    if (key.is_required && (!member || (member.kind == Node::Kind::kText && member.text.empty())))
      problems.Add(member ? member : node, fmt::format("{} needs {}: {}", owner, key.name, key.help));
  }
  return problems.count() == before;
}

}  // namespace tieout
