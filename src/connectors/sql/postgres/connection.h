#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/error.h"

struct pg_conn;
struct pg_result;

namespace tieout::postgres {

/// This is thrown when the server rejects a statement. It holds the SQLSTATE code.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, std::string state) : Error(message), state_(std::move(state)) {}

  bool is_missing_table() const { return state_ == "42P01" || state_ == "3F000"; }
  bool is_denial() const { return state_ == "42501"; }
  /// Returns whether the server lacks a feature, a setting, a function or a piece of syntax.
  bool is_unsupported() const {
    return state_ == "0A000" || state_ == "42704" || state_ == "42883" || state_ == "42601";
  }

 private:
  std::string state_;
};

/// Describes a column of a result. The server reports a domain as its base type.
struct ResultColumn {
  std::string name;
  uint32_t type = 0;
  int modifier = -1;

  bool operator==(const ResultColumn&) const = default;
};

/// A connection to PostgreSQL, for one thread at a time. Every wait checks the stop signal, and the destructor cancels
/// a statement that is still running.
class Connection {
 public:
  using Rows = std::vector<std::vector<std::string>>;
  using Cells = std::span<const std::optional<std::string_view>>;
  /// Says when a transaction takes its snapshots. Under `kPerStatement`, each statement takes one after it has its
  /// locks. Under `kOne`, the snapshot may precede the locks, so a table that was truncated and refilled during the
  /// wait looks empty.
  enum class Snapshots : uint8_t { kPerStatement, kOne };

  Connection(const std::string& url, const Context& context);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Starts a read-only transaction with fixed output formats for values. Error messages will begin with `place`.
  /// A server that is not `is_genuine` only speaks PostgreSQL's protocol, and is given the usual settings alone.
  void Begin(std::string place, Snapshots snapshots, bool is_genuine);
  /// Makes waits fail once this much time has passed from now. Without a value, they may take any time.
  void LimitWaiting(std::optional<std::chrono::seconds> patience);
  void End() { Command("ROLLBACK"); }
  /// Runs one or more statements that return no rows. It must not be given a user's SQL.
  void Command(const std::string& sql);
  /// Runs one statement and returns its rows. NULL is returned as empty text.
  Rows Query(const std::string& sql, const std::vector<std::string>& parameters = {});
  /// Runs one query, and visits the cells of each row as they arrive. They are in binary form if `is_binary`.
  void Stream(const std::string& sql, bool is_binary, const std::function<void(Cells)>& visit);
  /// Returns a query's columns without running it. This locks its tables until the transaction ends.
  std::vector<ResultColumn> Describe(const std::string& query);
  /// Visits each message of a `COPY … TO STDOUT`. Throws `Interrupted` once `abandoned` is set.
  void Copy(const std::string& sql, const std::atomic<bool>& abandoned,
            const std::function<void(std::string_view)>& visit);

  const std::string& place() const { return place_; }
  int server_version() const;
  int socket() const;
  /// Returns whether the server holds text in the bytes in which it is read.
  bool stores_text_as_read() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  std::string_view ServerEncoding() const;
  void Receive();
  void AwaitInput();
  /// Waits for the last result of what was sent, or for the start of a copy, and returns it.
  Result Finish(int was_sent);
  [[noreturn]] void FailAsLost(std::string_view reason) const;
  [[noreturn]] void FailWith(const pg_result* result) const;

  const Context* context_;
  std::string place_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::shared_ptr<pg_conn> handle_;
};

}  // namespace tieout::postgres
