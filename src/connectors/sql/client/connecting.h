#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/context.h"

namespace tieout {

// What the clients of database servers share.

inline constexpr int kConnectTimeoutSeconds = 10;
/// A server that vanishes without a word is given up after about a minute.
inline constexpr int kKeepAliveIdleSeconds = 30;
inline constexpr int kKeepAliveIntervalSeconds = 5;
/// The longest that a wait may go without a look at the stop signal.
inline constexpr std::chrono::milliseconds kWaitSlice{50};

/// Waits for a call that cannot be interrupted. If the run is, the call is left to end by itself, so it must own all
/// that it uses, and its result must clean up after itself.
template <typename Call>
auto AwaitInterruptibly(const Context& context, Call call) {
  std::packaged_task<decltype(call())()> task(std::move(call));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  while (result.wait_for(kWaitSlice) != std::future_status::ready) context.CheckInterrupt();
  return result.get();
}

/// Keeps a connection between uses. One whose use ends in an error is not given back, and so the next use is never
/// left with half a result or a failed transaction.
template <typename Connection>
class SpareConnection {
 public:
  template <typename... Arguments>
  std::unique_ptr<Connection> TakeOrConnect(Arguments&... arguments) {
    std::unique_lock lock(mutex_);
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
