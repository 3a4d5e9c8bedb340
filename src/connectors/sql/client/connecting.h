#pragma once

#include <poll.h>

#include <chrono>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/context.h"

namespace tieout {

// This file holds what the clients of all database servers share.

inline constexpr int kConnectTimeoutSeconds = 10;
/// With these TCP keep-alive settings, a server that stops responding is given up after about a minute.
inline constexpr int kKeepAliveIdleSeconds = 30;
inline constexpr int kKeepAliveIntervalSeconds = 5;
/// A wait checks the stop signal at least this often.
inline constexpr std::chrono::milliseconds kWaitSlice{50};

/// Runs a blocking call on another thread, and waits for its result or for the stop signal. After an interrupt the call
/// goes on in the background, so it must own all that it uses, and its result must clean up after itself.
template <typename Call>
auto AwaitInterruptibly(const Context& context, Call call) {
  std::packaged_task<decltype(call())()> task(std::move(call));
  auto result = task.get_future();
  std::thread thread(std::move(task));
  try {
    while (result.wait_for(kWaitSlice) != std::future_status::ready) context.CheckInterrupt();
  } catch (...) {
    thread.detach();
    throw;
  }
  // A thread that outlived the run could free its state in OpenSSL while the exit tears that library down.
  thread.join();
  return result.get();
}

/// Returns whether the server has closed a connection that awaits no answer. Only its farewell could be there to read.
inline bool HasHungUp(int socket) {
  pollfd wanted{.fd = socket, .events = POLLIN, .revents = 0};
  return socket < 0 || poll(&wanted, 1, 0) != 0;
}

/// Keeps one idle connection for reuse. Callers do not give a connection back after an error, so the next user never
/// finds half a result or a failed transaction.
template <typename Connection>
class SpareConnection {
 public:
  template <typename... Arguments>
  std::unique_ptr<Connection> TakeOrConnect(Arguments&... arguments) {
    std::unique_lock lock(mutex_);
    if constexpr (requires { spare_->socket(); }) {
      if (spare_ && HasHungUp(spare_->socket())) spare_.reset();
    }
    if (spare_) return std::move(spare_);
    lock.unlock();
    return std::make_unique<Connection>(arguments...);
  }

  void GiveBack(std::unique_ptr<Connection> connection) {
    const std::scoped_lock lock(mutex_);
    spare_ = std::move(connection);
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Connection> spare_;
};

}  // namespace tieout
