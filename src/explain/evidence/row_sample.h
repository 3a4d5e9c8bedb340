#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "values/column.h"

namespace tieout {

/// Keeps the distinct rows of the lowest ranks, up to a number of rows and of bytes. If ranks are hashes, that is a
/// fair sample which does not depend on the order of the rows. Any thread may offer rows.
class RowSample {
 public:
  struct Limits {
    size_t rows = 0;
    size_t bytes = 0;
  };

  struct Drawn {
    Batch rows;
    std::vector<uint64_t> ranks;
    /// Says how often each row was offered.
    std::vector<uint64_t> copies;
  };

  RowSample(std::vector<uint32_t> widths, Limits limits) : widths_(std::move(widths)), limits_(limits) {}

  bool MayEnter(uint64_t rank) const { return rank < bound_.load(std::memory_order_relaxed); }
  void Offer(uint64_t rank, std::span<const Column> columns, size_t row);
  void OfferAll(std::span<const uint64_t> ranks, const Batch& rows);
  /// Returns the rows in the order of their ranks.
  Drawn Draw() const;

 private:
  using Entry = std::pair<uint64_t, std::vector<std::optional<std::string>>>;

  static size_t SizeOf(const Entry& entry);

  std::vector<uint32_t> widths_;
  Limits limits_;
  std::mutex mutex_;
  std::map<Entry, uint64_t> copies_;
  size_t bytes_ = 0;
  /// Every row of this rank or a higher one has been dropped.
  std::atomic<uint64_t> bound_ = UINT64_MAX;
};

/// Returns a rank for each row, from the bytes of its first `columns` cells.
std::vector<uint64_t> RanksOf(const Batch& rows, size_t columns);

}  // namespace tieout
