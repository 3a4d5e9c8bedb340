#include "connectors/storage/request_pool.h"

#include <sys/resource.h>

#include <algorithm>
#include <system_error>

namespace tieout {
namespace {

/// A connection takes up to three descriptors, and there are two tables.
size_t MostRequests(const Context& context) {
  const size_t wanted = std::clamp<size_t>(4 * context.threads(), 32, 128);
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? std::clamp<size_t>(limit.rlim_cur / 16, 1, wanted) : wanted;
}

}  // namespace

// Requests share the bandwidth, so with more bytes under way the first of them would arrive later.
RequestPool::RequestPool(const Context& context)
    : context_(&context),
      width_(MostRequests(context)),
      most_bytes_(std::min<uint64_t>(context.memory_limit() / 16, uint64_t{width_} << 20)) {}

RequestPool::~RequestPool() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void RequestPool::Add(std::shared_ptr<Task> task) {
  const std::scoped_lock lock(mutex_);
  if (!is_closing_ && unfinished_ >= threads_.size() && threads_.size() < width_) {
    try {
      threads_.emplace_back([this] { Work(); });
    } catch (const std::system_error&) {
      // Fewer threads only make the run slower.
      if (threads_.empty()) throw;
    }
  }
  queued_.push_back(std::move(task));
  ++unfinished_;
  changed_.notify_one();
}

void RequestPool::Hurry(const std::shared_ptr<Task>& task) {
  const std::scoped_lock lock(mutex_);
  if (!task->run || task->is_hurried) return;
  hurried_.push_back(task);
  task->is_hurried = true;
  changed_.notify_one();
}

std::shared_ptr<RequestPool::Task> RequestPool::TakeNext() {
  while (!queued_.empty() && queued_.front()->is_hurried) queued_.pop_front();
  std::deque<std::shared_ptr<Task>>& line = hurried_.empty() ? queued_ : hurried_;
  if (line.empty() || (bytes_under_way_ > 0 && bytes_under_way_ + line.front()->bytes > most_bytes_)) return nullptr;
  std::shared_ptr<Task> task = std::move(line.front());
  line.pop_front();
  return task;
}

void RequestPool::Work() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    const std::shared_ptr<Task> task = TakeNext();
    if (!task) {
      changed_.wait(lock);
      continue;
    }
    // The memory that one large request has freed may be enough for several small ones.
    if (!hurried_.empty() || !queued_.empty()) changed_.notify_one();
    const uint64_t bytes = task->bytes;
    bytes_under_way_ += bytes;
    {
      const std::function<void()> run = std::exchange(task->run, nullptr);
      lock.unlock();
      run();
    }
    lock.lock();
    bytes_under_way_ -= bytes;
    --unfinished_;
  }
}

}  // namespace tieout
