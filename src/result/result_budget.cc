#include "result/result_budget.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

/// Even the smallest memory limit leaves this much, so that an ordinary profile is never refused.
constexpr uint64_t kLeastBudget = 96'000'000;

}  // namespace

ResultBudget::ResultBudget(const Context& context, size_t samples, size_t columns)
    : memory_limit_(context.memory_limit()),
      most_(std::max(memory_limit_ / 4 * 3, kLeastBudget)),
      samples_(samples),
      columns_(columns) {}

void ResultBudget::Refuse() const {
  if (held_[static_cast<size_t>(Part::kSamples)] > held_[static_cast<size_t>(Part::kProfile)]) {
    Fail(
        "{0} {1} needs more memory than {2} {3} allows; lower {0} or {5} (each thread keeps its own), raise {2}, or "
        "get every differing row with {4}",
        "samples"_option, samples_, "memory-limit"_option, PrintSize(memory_limit_), "export"_option, "threads"_option);
  }
  Fail("{0} of {1} needs more memory than {2} {3} allows; raise {2}, or compare fewer columns with {4}",
       "profile"_option, Counted(columns_, "column"), "memory-limit"_option, PrintSize(memory_limit_),
       "columns"_option);
}

ResultBudget::Share& ResultBudget::Share::operator=(const Share& other) {
  if (this == &other) return *this;
  Release();
  budget_ = other.budget_;
  part_ = other.part_;
  return *this;
}

void ResultBudget::Share::Release() {
  if (budget_ != nullptr) budget_->held_[static_cast<size_t>(part_)] -= bytes_;
  bytes_ = 0;
}

void ResultBudget::Share::Set(uint64_t bytes) {
  if (budget_ == nullptr || bytes == bytes_) return;
  // The sum is unsigned and wraps, so this also subtracts.
  budget_->held_[static_cast<size_t>(part_)] += bytes - bytes_;
  bytes_ = bytes;
  if (budget_->held_[0] + budget_->held_[1] > budget_->most_) budget_->Refuse();
}

}  // namespace tieout
