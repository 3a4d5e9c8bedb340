#pragma once

#include <memory>
#include <string>

namespace tieout {

class Message;

/// Reports something that was guessed, skipped or relaxed. Programs may rely on the code; the message is for people.
struct Note {
  std::string code;
  std::string message;
  /// This is for tieout's own use. It is the message with its options kept apart, or null if it mentions none.
  std::shared_ptr<const Message> parts = {};
};

}  // namespace tieout
