#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tieout::mysql {

/// The parts of a `mysql://` URL. The client library chooses a default for each part that is empty.
struct Address {
  enum class Tls : uint8_t { kDisabled, kPreferred, kRequired, kVerified };

  /// This is the URL with its secrets masked, for use in messages.
  std::string masked;
  std::string user;
  std::optional<std::string> password;
  std::string host;
  unsigned port = 0;
  std::string socket;
  std::string database;
  Tls tls = Tls::kPreferred;
  std::string authority_file;
  std::string certificate_file;
  std::string key_file;
  unsigned timeout_seconds = 0;

  static Address Parse(const std::string& text);
};

}  // namespace tieout::mysql
