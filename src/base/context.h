#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "base/block_pool.h"
#include "base/progress.h"
#include "base/tuning.h"

namespace tieout {

/// Describes what a run may use. A member that is zero or empty gets its default.
struct Resources {
  size_t threads = 0;
  uint64_t memory_limit = 0;
  std::string temp_directory;
  Tuning tuning;
};

/// Holds the threads, memory, progress and stop signal of one run. It must outlive everything made with it.
///
/// Half of the memory limit goes to the block pool. The other half is shared out among the workers: each has one
/// `worker_memory()` for the batches and pages that it reads, and one for the partition that it works on.
class Context {
 public:
  /// One pass writes to at most this many partitions, because each has an open block and all should stay in cache.
  static constexpr size_t kMaxPartitions = 256;

  explicit Context(Resources resources);

  /// Returns the resources with the defaults filled in.
  const Resources& resources() const { return resources_; }
  size_t threads() const { return resources_.threads; }
  uint64_t memory_limit() const { return resources_.memory_limit; }
  uint64_t worker_memory() const { return resources_.memory_limit / 4 / resources_.threads; }
  /// A partition larger than this is split before it is loaded.
  uint64_t partition_limit() const;
  const std::string& temp_directory() const { return resources_.temp_directory; }
  const Tuning& tuning() const { return resources_.tuning; }
  /// Returns the hash seed. It is random for each run, so a hash collision does not recur on the same input.
  uint64_t seed() const { return seed_; }
  /// Sets the seed, so that several processes can share one run. Call it before any row is hashed.
  void set_seed(uint64_t seed) { seed_ = seed; }

  BlockPool& pool() { return pool_; }
  Progress& progress() { return progress_; }
  std::atomic<uint64_t>& spilled_bytes() { return spilled_bytes_; }

  /// Asks the run to stop. It is safe to call from a signal handler.
  void Interrupt() { interrupted_ = true; }
  bool interrupted() const { return interrupted_; }
  void CheckInterrupt() const;

  /// Runs `task(worker, index)` for each index below `count`, starting them in order. `worker` is below `threads()`,
  /// and no two running tasks share one. Of several errors the one with the lowest index is thrown, so that
  /// bad input gives one message at any thread count.
  void ParallelFor(size_t count, const std::function<void(size_t worker, size_t index)>& task);
  /// Runs `ParallelFor` as a named stage of the progress, with one step for each task.
  void RunStage(std::string name, size_t count, const std::function<void(size_t worker, size_t index)>& task);

 private:
  Resources resources_;
  uint64_t seed_;
  BlockPool pool_;
  Progress progress_;
  std::atomic<uint64_t> spilled_bytes_ = 0;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace tieout
