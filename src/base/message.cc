#include "base/message.h"

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace tieout {

std::string OptionName::Flag() const {
  return side ? fmt::format("--{}-{}", NameOf(*side), name) : fmt::format("--{}", name);
}

Message Message::FlagsOrYaml(std::string flags, std::string yaml) {
  Message message;
  message.mentions_.push_back({.offset = 0, .option = {}, .flags = std::move(flags), .yaml = std::move(yaml)});
  return message;
}

Message& Message::operator+=(const Message& more) {
  for (const Mention& mention : more.mentions_) mentions_.emplace_back(mention).offset += text_.size();
  text_ += more.text_;
  return *this;
}

std::optional<OptionName> Message::FirstOption() const {
  return mentions_.empty() ? std::nullopt : std::optional(mentions_[0].option);
}

Message Message::WithOptions(const std::function<OptionName(OptionName)>& change) const {
  Message changed = *this;
  for (Mention& mention : changed.mentions_) mention.option = change(mention.option);
  return changed;
}

std::string Message::Spelled(const Speller& spell, bool in_suite) const {
  std::string spelled;
  size_t copied = 0;
  for (const Mention& mention : mentions_) {
    spelled.append(text_, copied, mention.offset - copied);
    spelled += mention.option.name.empty() ? (in_suite ? mention.yaml : mention.flags) : spell(mention.option);
    copied = mention.offset;
  }
  return spelled.append(text_, copied);
}

// The compiler has checked the format, so every field is closed and has an argument.
Message Message::Assemble(fmt::string_view format, fmt::format_args args,
                          std::initializer_list<std::optional<Message>> messages) {
  Message assembled;
  size_t next_argument = 0;
  for (std::string_view rest(format.data(), format.size()); !rest.empty();) {
    const bool is_escaped_brace = rest.starts_with("{{") || rest.starts_with("}}");
    if (rest[0] != '{' || is_escaped_brace) {
      assembled.text_ += rest[0];
      rest.remove_prefix(is_escaped_brace ? 2 : 1);
      continue;
    }
    const std::string_view field = rest.substr(1, rest.find('}') - 1);
    const size_t colon = std::min(field.find(':'), field.size());
    const size_t index = colon == 0 ? next_argument++ : ParseCount(field.substr(0, colon)).value_or(0);
    const std::optional<Message>& message = messages.begin()[index];
    assembled += message ? *message : fmt::vformat(fmt::format("{{{}{}}}", index, field.substr(colon)), args);
    rest.remove_prefix(field.size() + 2);
  }
  return assembled;
}

Note MakeNote(std::string code, const Message& message) {
  return {.code = std::move(code), .message = message.WithFlags(), .parts = std::make_shared<Message>(message)};
}

Message MessageOf(const Note& note) { return note.parts ? *note.parts : note.message; }

}  // namespace tieout
