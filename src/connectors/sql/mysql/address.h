#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tieout::mysql {

/// What a `mysql://` URL says. What it leaves empty is up to the library.
struct Address {
  enum class Tls : uint8_t { kDisabled, kPreferred, kRequired, kVerified };

  /// For messages.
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
