#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/context.h"

namespace tieout {

/// Limits the memory of the samples and the profile, which are part of the result and so cannot spill. A run that
/// outgrows it fails with a message that names the option to change. It is thread-safe.
class ResultBudget {
 public:
  enum class Part : uint8_t { kSamples, kProfile };

  /// Stands for the memory of one holder, and gives it back when it is destroyed. A copy starts at zero.
  class Share {
   public:
    /// With no budget, nothing is counted.
    Share(ResultBudget* budget, Part part) : budget_(budget), part_(part) {}
    Share(const Share& other) : budget_(other.budget_), part_(other.part_) {}
    Share& operator=(const Share& other);
    ~Share() { Release(); }

    uint64_t bytes() const { return bytes_; }
    /// Says how much the holder has now. Throws if the budget is then exceeded.
    void Set(uint64_t bytes);

   private:
    void Release();

    ResultBudget* budget_;
    Part part_;
    uint64_t bytes_ = 0;
  };

  ResultBudget(const Context& context, size_t samples, size_t columns);

 private:
  [[noreturn]] void Refuse() const;

  uint64_t memory_limit_;
  uint64_t most_;
  size_t samples_;
  size_t columns_;
  std::array<std::atomic<uint64_t>, 2> held_ = {};
};

}  // namespace tieout
