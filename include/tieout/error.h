#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>

namespace tieout {

class Message;

/// Reports trouble that the user can mend. The message names the input, the place and the fix, and holds no password.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);
  explicit Error(const char* message) : Error(std::string(message)) {}

  /// Returns the first option that the message mentions, as its flag without the dashes ("left-where"), or "" if none.
  std::string option() const;

  // These two are for tieout's own use.
  explicit Error(const Message& message);
  const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;
};

/// The options are malformed, contradict each other, or do not fit the tables' columns.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// A suite cannot be loaded. The message has a line for each of its faults.
class SuiteError : public Error {
 public:
  using Error::Error;
};

/// Reports a fault in tieout itself.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// The run was stopped by `Job::Interrupt`.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// Each front end has its own name for an option, such as `--left-where`, `filter` and `left_where`.
enum class OptionSpelling : uint8_t { kFlags, kSuiteKeys, kPythonKeywords };

/// Returns what to tell the user about any exception.
std::string Explain(const std::exception& error);
std::string Explain(const std::exception& error, OptionSpelling spelling);

}  // namespace tieout
