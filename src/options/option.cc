#include "options/option.h"

#include <algorithm>

#include "options/assignment.h"

namespace tieout {

const Option* FindOption(OptionName wanted) {
  const std::span<const Option> options = Options();
  const auto found = std::ranges::find_if(options, [&](const Option& option) {
    return option.name == wanted.name && option.sides != (wanted.side ? Option::Sides::kNeither : Option::Sides::kOne);
  });
  return found == options.end() ? nullptr : &*found;
}

namespace {

Message::Speller SpellerFor(OptionSpelling spelling) {
  return [spelling](OptionName name) {
    const Option* const option = FindOption(name);
    return option != nullptr ? option->Spelled(spelling, name.side ? NameOf(*name.side) : "") : name.Flag();
  };
}

}  // namespace

bool IsCheckKey(const Option& option) { return option.group <= Option::Group::kResults; }

std::string Option::Spelled(OptionSpelling spelling, std::string_view side) const {
  const std::string words = side.empty() ? std::string(name) : fmt::format("{}-{}", side, name);
  if (spelling == OptionSpelling::kPythonKeywords) return ReplaceAll(words, '-', "_");
  if (spelling == OptionSpelling::kFlags || (!IsCheckKey(*this) && group != Group::kReading)) return "--" + words;
  return fmt::format("{}{}{}", side == "right" ? "compare_" : "", group == Group::kReading ? "read." : "",
                     ReplaceAll(suite_key.empty() ? name : suite_key, '-', "_"));
}

std::vector<std::string_view> Option::SideNames() const {
  if (sides == Sides::kNeither) return {""};
  if (sides == Sides::kOne) return {"left", "right"};
  return {"", "left", "right"};
}

void Option::Apply(const Value& value, std::string_view side, Settings& settings) const {
  const bool is_list = type >= Type::kNames;
  Ensure(std::ranges::count(SideNames(), side) > 0 && (type == Type::kSwitch || is_list || value.size() == 1),
         "an option is given a side and a value that it can take");
  OptionName given{.name = name};
  if (!side.empty()) given.side = side == "left" ? kLeft : kRight;
  for (const Side own : kSides) {
    if (sides == Sides::kNeither ? own == kRight : given.side == Other(own)) continue;
    FailingAs<OptionError>([&] { assign({*this, given, value, settings, settings.tables[own]}); });
  }
}

std::string Spell(const Message& message, OptionSpelling spelling) {
  return message.Spelled(SpellerFor(spelling), spelling == OptionSpelling::kSuiteKeys);
}

std::string Explain(const std::exception& error, OptionSpelling spelling) {
  return Explain(error, SpellerFor(spelling));
}

Message ForSide(const Message& message, Side side) {
  return message.WithOptions([side](OptionName name) {
    const Option* const option = name.side ? nullptr : FindOption(name);
    return option != nullptr && option->sides == Option::Sides::kBothOrOne ? name.On(side) : name;
  });
}

}  // namespace tieout
