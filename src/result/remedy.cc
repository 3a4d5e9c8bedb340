#include "result/remedy.h"

#include <algorithm>
#include <iterator>

#include "base/quoting.h"
#include "base/text.h"
#include "options/option.h"

namespace tieout {

std::vector<std::string> Setting::Arguments() const {
  const Option::Type type = FindOption(option)->type;
  if (type == Option::Type::kColumnChoice) return {option.Flag() + "=" + ReplaceAll(value.text, ',', "\\,")};
  if (type == Option::Type::kNames) return {option.Flag(), ReplaceAll(value.text, ',', "\\,")};
  if (type == Option::Type::kSettings) return {option.Flag(), ReplaceAll(value.column, '=', "\\=") + "=" + value.text};
  return {option.Flag(), type == Option::Type::kTolerances ? value.column + "=" + value.text : value.text};
}

std::string Setting::ShellText() const {
  const Option::Type type = FindOption(option)->type;
  if (type == Option::Type::kColumnChoice) return option.Flag() + "=" + ListArgument({value.text});
  return option.Flag() + (type == Option::Type::kTimeZone ? "=" : " ") + ShellQuoted(Arguments().back());
}

std::vector<std::string> ArgumentsOf(const std::vector<Setting>& settings) {
  std::vector<std::string> arguments;
  for (const Setting& setting : settings) std::ranges::move(setting.Arguments(), std::back_inserter(arguments));
  return arguments;
}

std::string ShellTextOf(const std::vector<Setting>& settings) {
  std::vector<std::string> flags(settings.size());
  std::ranges::transform(settings, flags.begin(), &Setting::ShellText);
  return Join(flags, " ");
}

std::vector<std::string> YamlLinesOf(const std::vector<Setting>& settings) {
  std::vector<std::pair<std::string, bool>> keys;
  std::vector<std::vector<std::string>> items;
  for (const Setting& setting : settings) {
    const std::vector<std::string> path = Split(Spell(setting.option, OptionSpelling::kSuiteKeys), '.');
    const std::string member =
        path.size() > 1 ? path[1] : (setting.value.column.empty() ? "" : YamlScalar(setting.value.column));
    const auto place = static_cast<size_t>(std::ranges::find(keys, std::pair(path[0], !member.empty())) - keys.begin());
    if (place == keys.size()) keys.emplace_back(path[0], !member.empty());
    items.resize(keys.size());
    items[place].push_back((member.empty() ? "" : member + ": ") + YamlScalar(setting.value.text));
  }
  std::vector<std::string> lines;
  lines.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i)
    lines.push_back(keys[i].first + (keys[i].second ? ": {" + Join(items[i]) + "}" : ": [" + Join(items[i]) + "]"));
  return lines;
}

Message HintOf(const std::vector<Setting>& settings, std::string_view between_keys) {
  return settings.empty() ? Message()
                          : Message::FlagsOrYaml(ShellTextOf(settings), Join(YamlLinesOf(settings), between_keys));
}

Remedy Remedy::OnSide(Side side, std::string expression) {
  Remedy remedy;
  remedy.expressions[side] = std::move(expression);
  return remedy;
}

Remedy Remedy::Then(const Remedy& next) const {
  Remedy both = *this;
  for (const Side side : kSides) {
    const std::string& first = expressions[side];
    const std::string& second = next.expressions[side];
    const bool is_call = first.ends_with(')') && IsWordCharacter(first[0]);
    if (!second.empty())
      both.expressions[side] = first.empty() ? second : WithOperand(second, is_call ? first : "(" + first + ")");
    if (!next.zones[side].empty()) both.zones[side] = next.zones[side];
  }
  std::ranges::copy(next.relaxations, std::back_inserter(both.relaxations));
  if (!next.tolerance.empty()) both.tolerance = next.tolerance;
  if (!next.type.empty()) both.type = next.type;
  return both;
}

std::vector<Setting> Remedy::SettingsFor(const Both<std::string>& names) const {
  std::vector<Setting> settings;
  for (const Side side : kSides) {
    if (!zones[side].empty()) settings.push_back({"timezone"_option.On(side), {.text = zones[side]}});
    if (!expressions[side].empty())
      settings.push_back(
          {"set"_option.On(side), {names[side], WithOperand(expressions[side], QuotedColumn(names[side]))}});
  }
  if (!type.empty()) settings.push_back({"type"_option, {names[kLeft], type}});
  if (!tolerance.empty()) settings.push_back({"tolerance"_option, {names[kLeft], tolerance}});
  for (const OptionName& relaxation : relaxations) settings.push_back({relaxation, {.text = names[kLeft]}});
  return settings;
}

std::string WithOperand(std::string_view expression, std::string_view operand) {
  std::string filled;
  bool is_quoted = false;
  for (size_t at = 0; at < expression.size(); ++at) {
    const size_t size = is_quoted && expression[at] == '\\' ? 2 : 1;
    filled += expression[at] == '@' && !is_quoted ? operand : expression.substr(at, size);
    if (expression[at] == '"') is_quoted = !is_quoted;
    at += size - 1;
  }
  return filled;
}

}  // namespace tieout
