#pragma once

#include <fmt/format.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/side.h"
#include "tieout/note.h"

namespace tieout {

/// Names an option in a message without choosing how it is spelled. Write it as `"skip-rows"_option`.
struct OptionName {
  /// This is the flag without its dashes and without `left-` or `right-`.
  std::string_view name;
  std::optional<Side> side = std::nullopt;

  constexpr OptionName On(Side own) const { return {.name = name, .side = own}; }
  /// Returns the command line's spelling, such as "--left-skip-rows".
  std::string Flag() const;
};

constexpr OptionName operator""_option(const char* name, size_t size) { return {.name = {name, size}}; }

/// Text for the user that keeps the options it mentions apart from the words around them. Each front end can then spell
/// those options its own way, and a user's own text is never taken for one.
class Message {
 public:
  using Speller = std::function<std::string(OptionName)>;

  Message() = default;
  Message(std::string text) : text_(std::move(text)) {}
  Message(const char* text) : text_(text) {}
  Message(OptionName option) : mentions_{{0, option}} {}

  /// Makes a message that reads one way on a command line, and another in a suite.
  static Message FlagsOrYaml(std::string flags, std::string yaml);

  /// Works as `fmt::format` does, but keeps the options among the arguments, and those within `Message` arguments.
  template <typename... Args>
  static Message Format(fmt::format_string<const Args&...> format, const Args&... args) {
    if constexpr ((kMayMentionOptions<Args> || ...)) {
      return Assemble(format.str, fmt::make_format_args(args...), {AsMessage(args)...});
    } else {
      return fmt::vformat(format.str, fmt::make_format_args(args...));
    }
  }

  Message& operator+=(const Message& more);
  friend Message operator+(Message first, const Message& second) { return first += second; }

  bool empty() const { return text_.empty() && mentions_.empty(); }
  std::optional<OptionName> FirstOption() const;
  /// Returns a copy in which `change` has replaced each option.
  Message WithOptions(const std::function<OptionName(OptionName)>& change) const;

  std::string Spelled(const Speller& spell, bool in_suite = false) const;
  std::string WithFlags() const { return Spelled(&OptionName::Flag); }

 private:
  struct Mention {
    /// The option stands before the character of `text_` at this offset.
    size_t offset;
    OptionName option;
    /// If the option has no name, one of these stands in its place.
    std::string flags = {};
    std::string yaml = {};
  };

  template <typename T>
  static constexpr bool kMayMentionOptions = std::is_same_v<T, OptionName> || std::is_same_v<T, Message>;

  template <typename T>
  static std::optional<Message> AsMessage(const T& argument) {
    if constexpr (kMayMentionOptions<T>) return Message(argument);
    return std::nullopt;
  }

  static Message Assemble(fmt::string_view format, fmt::format_args args,
                          std::initializer_list<std::optional<Message>> messages);

  std::string text_;
  std::vector<Mention> mentions_;
};

/// Makes a note that remembers the options which it mentions.
Note MakeNote(std::string code, const Message& message);
Message MessageOf(const Note& note);

// With these, `fmt::format` spells options as flags.
// NOLINTBEGIN(readability-identifier-naming)
inline std::string format_as(OptionName option) { return option.Flag(); }
inline std::string format_as(const Message& message) { return message.WithFlags(); }
// NOLINTEND(readability-identifier-naming)

}  // namespace tieout
