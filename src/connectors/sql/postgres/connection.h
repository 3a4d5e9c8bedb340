#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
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
  /// Says when a transaction takes its snapshots. Under `kPerStatement`, each statement takes one after it has its
  /// locks. Under `kOne`, the snapshot may precede the locks, so a table that was truncated and refilled during the
  /// wait looks empty.
  enum class Snapshots : uint8_t { kPerStatement, kOne };

  Connection(const std::string& url, const Context& context);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Starts a read-only transaction with fixed output formats for values. Error messages will begin with `place`.
  void Begin(std::string place, Snapshots snapshots = Snapshots::kPerStatement);
  void End() { Command("ROLLBACK"); }
  /// Runs one or more statements that return no rows. It must not be given a user's SQL.
  void Command(const std::string& sql);
  /// Runs one statement and returns its rows. NULL is returned as empty text.
  Rows Query(const std::string& sql, const std::vector<std::string>& parameters = {});
  /// Returns a query's columns without running it. This locks its tables until the transaction ends.
  std::vector<ResultColumn> Describe(const std::string& query);
  /// Visits each message of a `COPY … TO STDOUT`. Throws `Interrupted` once `abandoned` is set.
  void Copy(const std::string& sql, const std::atomic<bool>& abandoned,
            const std::function<void(std::string_view)>& visit);

  const std::string& place() const { return place_; }
  int server_version() const;

 private:
  using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void Receive();
  void AwaitInput();
  /// Waits for the last result of what was sent, or for the start of a copy, and returns it.
  Result Finish(int was_sent);
  [[noreturn]] void FailAsLost(std::string_view reason) const;
  [[noreturn]] void FailWith(const pg_result* result) const;

  const Context* context_;
  std::string place_;
  std::shared_ptr<pg_conn> handle_;
};

}  // namespace tieout::postgres
