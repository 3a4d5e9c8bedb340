#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/context.h"
#include "base/error.h"
#include "connectors/sql/mysql/address.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// This is thrown when the server says that a table or a database does not exist.
class MissingTable : public Error {
 public:
  using Error::Error;
};

/// A read-only session, for one thread at a time. The library's calls block, so a background thread watches the stop
/// signal and interrupts them by shutting down the socket.
class Connection {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  Connection(const Address& address, const Context& context);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Runs a statement whose result is small, and returns its rows. NULL is returned as empty text.
  Rows Query(const std::string& sql);
  /// Runs a query, and visits its rows as they arrive.
  void Stream(const std::string& sql, const std::function<void(std::span<const std::string_view>)>& visit);
  /// Shuts down the socket, so that every later call fails. The library would otherwise read an unwanted result to its
  /// end.
  void Cut();
  /// Throws the exception that fits an error code of the library or the server.
  [[noreturn]] void FailWith(unsigned code, const std::string& message) const;

  /// Error messages begin with this text.
  const std::string& place() const { return place_; }
  void set_place(std::string place) { place_ = std::move(place); }
  int socket() const { return socket_; }
  st_mysql* handle() const { return handle_.get(); }

 private:
  void Watch(const std::stop_token& stop);

  Address address_;
  const Context* context_;
  std::string place_;
  std::shared_ptr<st_mysql> handle_;
  uint64_t session_;
  /// This duplicates the library's descriptor, which it closes on an error, so that another file may take its number.
  int socket_ = -1;
  std::atomic<bool> is_cut_ = false;
  std::jthread watcher_;
};

}  // namespace tieout::mysql
