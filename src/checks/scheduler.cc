#include "checks/scheduler.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "base/error.h"

namespace tieout {
namespace {

using Clock = std::chrono::steady_clock;

/// With less memory than this, a job would spend its time spilling.
constexpr uint64_t kLeastMemoryPerJob = 64'000'000;

class Scheduler {
 public:
  Scheduler(const std::vector<CheckJob>& jobs, size_t slots, Context& context)
      : jobs_(&jobs), context_(&context), slots_(slots), working_(slots) {}

  void Run() {
    std::vector<std::jthread> workers;
    workers.reserve(slots_.size());
    for (Slot& slot : slots_) workers.emplace_back([&] { Work(slot); });
    std::unique_lock lock(mutex_);
    while (!all_done_.wait_for(lock, std::chrono::milliseconds(20), [&] { return working_ == 0; })) {
      const Slot* oldest = nullptr;
      for (Slot& slot : slots_) {
        if (slot.context == nullptr) continue;
        const double seconds = std::chrono::duration<double>(Clock::now() - slot.began).count();
        if (seconds > slot.job->timeout_seconds.value_or(seconds) || context_->interrupted()) slot.context->Interrupt();
        CountRows(slot);
        if (oldest == nullptr || slot.began < oldest->began) oldest = &slot;
      }
      if (oldest == nullptr || !oldest->job->watch) continue;
      const std::vector<Progress::Stage> stages = oldest->context->progress().stages();
      if (!stages.empty()) oldest->job->watch(stages.back());
    }
    lock.unlock();
    if (failure_) std::rethrow_exception(failure_);
    context_->CheckInterrupt();
  }

 private:
  struct Slot {
    Context* context = nullptr;
    Clock::time_point began;
    const CheckJob* job = nullptr;
    uint64_t rows_counted = 0;
  };

  void CountRows(Slot& slot) const {
    uint64_t rows = 0;
    for (const Progress::Stage& stage : slot.context->progress().stages()) rows += stage.rows;
    if (rows > slot.rows_counted) context_->progress().AddRows(rows - std::exchange(slot.rows_counted, rows));
  }

  void Work(Slot& slot) {
    std::unique_lock lock(mutex_);
    while (next_ < jobs_->size() && !context_->interrupted() && !failure_) {
      const CheckJob& job = (*jobs_)[next_++];
      std::optional<Context> context;
      try {
        // Every job may use all cores, because most jobs wait for a server or finish at once.
        Resources share = context_->resources();
        share.memory_limit /= slots_.size();
        slot = {.context = &context.emplace(std::move(share)), .began = Clock::now(), .job = &job};
        lock.unlock();
        Attempt(job, *context);
        context_->spilled_bytes() += context->spilled_bytes();
        context_->progress().AddSteps(1);
        lock.lock();
        CountRows(slot);
      } catch (...) {
        // An exception that left the thread would end the process, which may be a server or a Python interpreter.
        if (!lock) lock.lock();
        failure_ = std::current_exception();
      }
      slot = {};
    }
    if (--working_ == 0) all_done_.notify_one();
  }

  static void Attempt(const CheckJob& job, Context& context) {
    try {
      job.work(context);
    } catch (const Interrupted&) {
      job.on_error(fmt::format("stopped after its timeout of {} s; raise that, or narrow the check with a filter",
                               job.timeout_seconds.value_or(0)));
    } catch (const std::exception& error) {
      job.on_error(Explain(error, OptionSpelling::kSuiteKeys));
    }
  }

  const std::vector<CheckJob>* jobs_;
  Context* context_;
  std::mutex mutex_;
  std::condition_variable all_done_;
  std::vector<Slot> slots_;
  size_t working_;
  size_t next_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void RunJobs(const std::vector<CheckJob>& jobs, size_t at_once, Context& context) {
  if (at_once == 0) at_once = std::min<size_t>(context.threads() == 1 ? 1 : 2 * context.threads(), 8);
  const size_t affordable = std::max<uint64_t>(context.memory_limit() / kLeastMemoryPerJob, 1);
  Scheduler(jobs, std::min({at_once, affordable, jobs.size()}), context).Run();
}

}  // namespace tieout
