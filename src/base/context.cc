#include "base/context.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"

namespace tieout {
namespace {

constexpr uint64_t kLeastMemoryPerThread = 16'000'000;

Resources WithDefaults(Resources resources) {
  if (resources.memory_limit == 0) resources.memory_limit = UsableMemory() / 5 * 3;
  if (resources.memory_limit < kLeastMemoryPerThread) {
    Fail("{} {} is too small; give at least {}", "memory-limit"_option, PrintSize(resources.memory_limit),
         PrintSize(kLeastMemoryPerThread));
  }
  if (resources.threads == 0) resources.threads = UsableCores();
  resources.threads = std::min<size_t>(resources.threads, resources.memory_limit / kLeastMemoryPerThread);
  std::error_code error;
  if (resources.temp_directory.empty()) {
    const char* from_environment = std::getenv("TMPDIR");
    resources.temp_directory = from_environment != nullptr && *from_environment != '\0' ? from_environment : "/tmp";
  } else if (!std::filesystem::is_directory(resources.temp_directory, error)) {
    if (error && error != std::errc::no_such_file_or_directory)
      Fail("{} {}: {}; name another folder", "temp-dir"_option, resources.temp_directory, AsciiLower(error.message()));
    Fail("{} {}: no such folder; create it or name another", "temp-dir"_option, resources.temp_directory);
  }
  return resources;
}

/// Returns the largest block size at which the open blocks of one pass take an eighth of the memory, within bounds.
size_t BlockSize(const Resources& resources) {
  if (resources.tuning.spill) return 256;
  const uint64_t open_blocks = resources.threads * Context::kMaxPartitions;
  return std::clamp<size_t>(std::bit_floor(resources.memory_limit / 8 / open_blocks), 4 << 10, 32 << 10);
}

uint64_t RandomSeed() {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

}  // namespace

Context::Context(Resources resources)
    : resources_(WithDefaults(std::move(resources))),
      seed_(RandomSeed()),
      pool_(BlockSize(resources_), resources_.tuning.spill ? 0 : resources_.memory_limit / 2) {}

uint64_t Context::partition_limit() const {
  if (tuning().spill) return 512;
  // A partition gets half of the worker's memory, because the tables built over it take as much again. The cap keeps it
  // close to the size of the cache.
  return std::min<uint64_t>(worker_memory() / 2, uint64_t{64} << 20);
}

void Context::CheckInterrupt() const {
  if (interrupted_.load(std::memory_order_relaxed)) throw Interrupted();
}

void Context::ParallelFor(size_t count, const std::function<void(size_t, size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr error;
  size_t error_index = count;
  const auto work = [&](size_t worker) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        CheckInterrupt();
        task(worker, index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < error_index) {
          error_index = index;
          error = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      for (size_t worker = 1; worker < std::min(threads(), count); ++worker) helpers.emplace_back(work, worker);
    } catch (...) {
      // Stop the threads that did start, or they would do all the work before the error is reported.
      next = count;
      throw;
    }
    work(0);
  }
  if (error) std::rethrow_exception(error);
}

void Context::RunStage(std::string name, size_t count, const std::function<void(size_t, size_t)>& task) {
  progress_.Begin(std::move(name), count);
  ParallelFor(count, [&](size_t worker, size_t index) {
    task(worker, index);
    progress_.AddSteps(1);
  });
}

}  // namespace tieout
