#include "checks/option_keys.h"

#include "base/text.h"
#include "options/option.h"

namespace tieout {
namespace {

Key::Shape ShapeOf(Option::Type type) {
  switch (type) {
    case Option::Type::kSwitch: return Key::Shape::kSwitch;
    case Option::Type::kCount: return Key::Shape::kCount;
    case Option::Type::kNames:
    case Option::Type::kTexts: return Key::Shape::kTexts;
    case Option::Type::kColumnChoice: return Key::Shape::kSwitchOrTexts;
    case Option::Type::kSettings: return Key::Shape::kPairs;
    case Option::Type::kTolerances: return Key::Shape::kTextsOrPairs;
    default: return Key::Shape::kText;
  }
}

/// Returns the key without the name of its section.
Key KeyFor(const Option& option, std::string_view side) {
  Key key{Split(option.Spelled(OptionSpelling::kSuiteKeys, side), '.').back(), ShapeOf(option.type),
          std::string(option.help)};
  if (option.type == Option::Type::kNames && !option.needs_items) key.shape = Key::Shape::kAnyTexts;
  return option.choices.empty() ? key : key.OneOf(Split(option.choices, ','));
}

void ApplyKey(const Option& option, std::string_view side, const Node& map, Settings& settings) {
  const Node& node = map[KeyFor(option, side).name];
  const bool may_be_switch = option.type == Option::Type::kSwitch || option.type == Option::Type::kColumnChoice;
  if (!node || (may_be_switch && node.is_false())) return;
  if (may_be_switch && node.is_true()) return option.Apply({}, side, settings);
  option.Apply(node.kind == Node::Kind::kText ? Option::Value{{.text = node.text}} : node.pairs(), side, settings);
}

/// Every type of check has `filter`, which may be a list, so a diff does not declare it again.
bool IsDiffKey(const Option& option) { return IsCheckKey(option) && option.suite_key != "filter"; }

}  // namespace

Keys DiffOptionKeys() {
  Keys keys;
  for (const Option& option : Options()) {
    if (!IsDiffKey(option)) continue;
    for (const std::string_view side : option.SideNames()) keys.push_back(KeyFor(option, side));
  }
  return keys;
}

Settings ReadDiffOptions(const Node& check) {
  Settings settings;
  for (const Option& option : Options()) {
    if (!IsDiffKey(option)) continue;
    for (const std::string_view side : option.SideNames()) ApplyKey(option, side, check, settings);
  }
  return settings;
}

const std::vector<KeyAlias>& KeyAliases() {
  static const std::vector<KeyAlias> kAliases = [] {
    std::vector<KeyAlias> aliases;
    for (const Option& option : Options()) {
      const bool is_reading = option.group == Option::Group::kReading;
      for (const std::string_view side : option.SideNames()) {
        KeyAlias alias{.key = KeyFor(option, side), .paths = {option.Spelled(OptionSpelling::kSuiteKeys, side)}};
        alias.key.name = option.Spelled(OptionSpelling::kPythonKeywords, side);
        if (is_reading && side.empty()) alias.paths.push_back(option.Spelled(OptionSpelling::kSuiteKeys, "right"));
        // A check's `type` is its own.
        if ((is_reading || IsCheckKey(option)) && alias.key.name != alias.paths[0] && alias.key.name != "type")
          aliases.push_back(std::move(alias));
      }
    }
    return aliases;
  }();
  return kAliases;
}

Key ReadKey(std::string name, std::string help) {
  Keys members;
  for (const Option& option : Options()) {
    if (option.group == Option::Group::kReading) members.push_back(KeyFor(option, ""));
  }
  return Key{std::move(name), Key::Shape::kSection, std::move(help)}.Holding(std::move(members));
}

void ApplyRead(const Node& section, ReadOptions& options, Side side) {
  Settings settings;
  settings.tables[side].read = options;
  for (const Option& option : Options()) {
    if (option.group == Option::Group::kReading) ApplyKey(option, NameOf(side), section, settings);
  }
  options = settings.tables[side].read;
}

}  // namespace tieout
