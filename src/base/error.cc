#include "base/error.h"

#include <system_error>

#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

std::string WithoutPasswords(const std::string& message) {
  std::vector<std::string> lines = Split(message, '\n');
  for (std::string& line : lines) line = MaskUrlsIn(line);
  return Join(lines, "\n");
}

Message MessageOf(const std::exception& error) {
  if (const auto* const own = dynamic_cast<const Error*>(&error)) return own->message();
  const auto* const refusal = dynamic_cast<const std::system_error*>(&error);
  const std::error_code reason = refusal != nullptr ? refusal->code() : std::error_code();
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr || reason == std::errc::not_enough_memory)
    return Message::Format("out of memory; lower {} or {}", "memory-limit"_option, "threads"_option);
  // This is how the standard library reports a thread that the system refused to start.
  if (reason == std::errc::resource_unavailable_try_again) {
    return Message::Format("cannot start a thread; lower {}, or raise the system's limit on processes or memory",
                           "threads"_option);
  }
  return fmt::format("internal error: {}; this is a fault in tieout, so please report it", error.what());
}

}  // namespace

Error::Error(const std::string& message) : Error(Message(message)) {}

Error::Error(const Message& message)
    : std::runtime_error(WithoutPasswords(message.WithFlags())), message_(std::make_shared<Message>(message)) {}

std::string Error::option() const {
  const std::optional<OptionName> first = message_->FirstOption();
  return first ? first->Flag().substr(2) : "";
}

std::string Explain(const std::exception& error, const Message::Speller& spell) {
  return WithoutPasswords(MessageOf(error).Spelled(spell));
}

std::string Explain(const std::exception& error) { return Explain(error, &OptionName::Flag); }

}  // namespace tieout
