#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace tieout {

/// Records what a run is doing and has done. Workers write to it while another thread reads it.
class Progress {
 public:
  struct Stage {
    std::string name;
    double seconds = 0;
    uint64_t rows = 0;
    /// Counts the bytes of the cells that were fetched.
    uint64_t bytes = 0;
    uint64_t steps_done = 0;
    /// This is 0 when the length of the stage is not known.
    uint64_t steps = 0;
  };

  /// Begins a stage, and ends the previous one.
  void Begin(std::string name, uint64_t steps);
  void AddRows(uint64_t rows) { rows_.fetch_add(rows, std::memory_order_relaxed); }
  void AddBytes(uint64_t bytes) { bytes_.fetch_add(bytes, std::memory_order_relaxed); }
  void AddSteps(uint64_t steps) { steps_done_.fetch_add(steps, std::memory_order_relaxed); }
  /// Records which strategy the engine chose, for --stats.
  void Remark(std::string remark);

  /// Returns the stages so far. The last one is still running.
  std::vector<Stage> stages() const;
  std::vector<std::string> remarks() const;

 private:
  void UpdateRunning(std::vector<Stage>& stages) const;

  mutable std::mutex mutex_;
  std::vector<Stage> stages_;
  std::vector<std::string> remarks_;
  std::chrono::steady_clock::time_point stage_began_;
  std::atomic<uint64_t> rows_ = 0;
  std::atomic<uint64_t> bytes_ = 0;
  std::atomic<uint64_t> steps_done_ = 0;
};

}  // namespace tieout
