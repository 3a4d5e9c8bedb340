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

/// The server's answer to a statement that it would not run.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, std::string state) : Error(message), state_(std::move(state)) {}

  bool is_missing_table() const { return state_ == "42P01" || state_ == "3F000"; }
  bool is_denial() const { return state_ == "42501"; }

 private:
  std::string state_;
};

/// The server gives a domain as its base type.
struct ResultColumn {
  std::string name;
  uint32_t type = 0;
  int modifier = -1;

  bool operator==(const ResultColumn&) const = default;
};

/// For one thread at a time. Every wait minds the stop signal, and a statement that is left running is cancelled.
class Connection {
 public:
  using Rows = std::vector<std::vector<std::string>>;
  /// A statement under `kPerStatement` takes its snapshot only once it has its locks. Under `kOne` it may take it
  /// before, and then find a table empty that was truncated and refilled while it waited.
  enum class Snapshots : uint8_t { kPerStatement, kOne };

  Connection(const std::string& url, const Context& context);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Starts a read-only transaction, in which values have one spelling. Errors will begin with `place`.
  void Begin(std::string place, Snapshots snapshots = Snapshots::kPerStatement);
  void End() { Command("ROLLBACK"); }
  /// Statements of our own, without rows.
  void Command(const std::string& sql);
  /// NULL comes as empty text.
  Rows Query(const std::string& sql, const std::vector<std::string>& parameters = {});
  /// Locks the query's tables to the end of the transaction, but does not run it.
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
  /// The last result of what was sent, or the start of a copy.
  Result Finish(int was_sent);
  [[noreturn]] void FailAsLost(std::string_view reason) const;
  [[noreturn]] void FailWith(const pg_result* result) const;

  const Context* context_;
  std::string place_;
  std::shared_ptr<pg_conn> handle_;
};

}  // namespace tieout::postgres
