#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/context.h"

namespace tieout {

/// Runs requests to a remote store in the order given, many at once, since each spends most of its time waiting. Any
/// thread may call it, but a request must not wait for another.
class RequestPool {
 public:
  struct Task {
    /// This is empty once a thread has taken the task.
    std::function<void()> run;
    /// Estimates the memory that the request takes.
    std::atomic<uint64_t> bytes = 0;
    bool is_hurried = false;
  };

  template <typename Answer>
  struct Pending {
    std::shared_ptr<Task> task;
    std::shared_future<Answer> answer;
  };

  explicit RequestPool(const Context& context);
  RequestPool(const RequestPool&) = delete;
  RequestPool& operator=(const RequestPool&) = delete;
  /// Drops the requests that have not begun, and waits for the others.
  ~RequestPool();

  /// Returns how many requests may be under way, and how many bytes they may ask for together.
  size_t width() const { return width_; }
  uint64_t most_bytes() const { return most_bytes_; }

  template <typename Request>
  auto Start(Request request, uint64_t bytes = 0) {
    using Answer = decltype(request());
    const auto promise = std::make_shared<std::promise<Answer>>();
    Pending<Answer> pending{.task = std::make_shared<Task>(), .answer = promise->get_future()};
    pending.task->bytes = bytes;
    pending.task->run = [promise, request = std::move(request)] {
      try {
        promise->set_value(request());
      } catch (...) {
        promise->set_exception(std::current_exception());
      }
    };
    Add(pending.task);
    return pending;
  }

  /// Returns a request's answer or throws its error. It also throws if the run is interrupted.
  template <typename Answer>
  Answer Await(const Pending<Answer>& pending) {
    for (auto patience = std::chrono::milliseconds(0); pending.answer.wait_for(patience) != std::future_status::ready;
         patience = std::chrono::milliseconds(100)) {
      context_->CheckInterrupt();
      Hurry(pending.task);
    }
    return pending.answer.get();
  }

  /// Moves a request ahead of those that nobody is waiting for yet.
  void Hurry(const std::shared_ptr<Task>& task);

 private:
  void Add(std::shared_ptr<Task> task);
  /// Removes and returns the next task, or returns null if there is none or it must wait for memory.
  std::shared_ptr<Task> TakeNext();
  void Work();

  const Context* context_;
  size_t width_;
  uint64_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Task>> hurried_;
  std::deque<std::shared_ptr<Task>> queued_;
  size_t unfinished_ = 0;
  uint64_t bytes_under_way_ = 0;
  bool is_closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tieout
