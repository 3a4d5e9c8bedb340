#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace tieout {

class Context;

/// A member that is zero or empty takes its default: one thread per core, 60% of the memory that the process may use,
/// and `$TMPDIR`.
struct JobOptions {
  size_t threads = 0;
  uint64_t memory_limit = 0;
  std::string temp_directory = {};
  /// Whether to draw a progress bar on stderr. It appears after a second, and only if stderr is a terminal.
  bool show_progress = false;
};

/// Holds the threads, memory and stop signal of one comparison. Jobs share nothing, so several can run at once.
class Job {
 public:
  explicit Job(const JobOptions& options = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// Makes the call that was given this job throw `Interrupted`. It is safe on any thread, and in a signal handler.
  void Interrupt();
  /// Returns what `--stats` prints: the time per stage, the path taken and the peak memory.
  std::string Statistics() const;

  /// These two are for tieout's own use.
  Context& context() const { return *context_; }
  bool shows_progress() const { return shows_progress_; }

 private:
  std::unique_ptr<Context> context_;
  bool shows_progress_;
};

/// Returns tieout's version, such as "0.1.0".
std::string Version();
/// Returns the names of the SIMD kernels that this processor can run, best first and separated by spaces.
std::string SimdKernelNames();

}  // namespace tieout
