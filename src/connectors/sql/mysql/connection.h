#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "base/context.h"
#include "base/error.h"
#include "connectors/sql/mysql/address.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

class MissingTable : public Error {
 public:
  using Error::Error;
};

/// A read-only session, for one thread at a time. The library's calls block, so a thread of its own minds the stop
/// signal, and ends them by cutting the connection.
class Connection {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  Connection(const Address& address, const Context& context);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// For short results. NULL comes as empty text.
  Rows Query(const std::string& sql);
  /// Makes every call fail from now on. The library would otherwise read an unwanted result to its end.
  void Cut();
  /// For an error of the library or the server.
  [[noreturn]] void FailWith(unsigned code, const std::string& message) const;

  /// What errors begin with.
  const std::string& place() const { return place_; }
  void set_place(std::string place) { place_ = std::move(place); }
  st_mysql* handle() const { return handle_.get(); }

 private:
  void Watch(const std::stop_token& stop);

  Address address_;
  const Context* context_;
  std::string place_;
  std::shared_ptr<st_mysql> handle_;
  uint64_t session_;
  /// Our own descriptor: the library closes its one on an error, and the number may then be another file's.
  int socket_ = -1;
  std::atomic<bool> is_cut_ = false;
  std::jthread watcher_;
};

}  // namespace tieout::mysql
