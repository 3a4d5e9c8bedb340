#pragma once

#include <cstdint>
#include <vector>

#include "base/archive.h"
#include "base/hash_index.h"

namespace tieout {

// Both sketches depend only on what was added: not on its order, nor on how it was split before merging.

/// Estimates the number of distinct values with HyperLogLog, at a standard error of 1.6%.
class DistinctSketch {
 public:
  void Add(uint64_t hash);
  void Merge(const DistinctSketch& other);
  void Transfer(Archive& archive) { archive(ranks_); }
  uint64_t Estimate() const;
  size_t bytes() const { return ranks_.size(); }

 private:
  static constexpr int kIndexBits = 12;

  /// The registers are allocated on first use.
  std::vector<uint8_t> ranks_;
};

/// Counts finite doubles in ranges that share their leading bits. It keeps as many bits as give at most 1,024 ranges,
/// so it divides a narrow span of values evenly, and a wide one by order of magnitude.
class RangeSketch {
 public:
  struct Range {
    double low;
    double high;
    uint64_t count;
  };

  void Add(double value, uint64_t count);
  void Merge(const RangeSketch& other);
  void Transfer(Archive& archive);
  /// Returns the ranges in ascending order.
  std::vector<Range> Ranges() const;
  size_t bytes() const { return counts_.empty() ? 0 : counts_.capacity() * sizeof(Count) + kMostRanges * 16; }

 private:
  struct Count {
    uint64_t prefix;
    uint64_t count;

    void Transfer(Archive& archive) { archive(prefix, count); }
  };

  static constexpr size_t kMostRanges = 1024;

  /// Drops as few bits as leave at most `kMostRanges`, and sorts the counts.
  void Shrink();
  void Reindex();

  int dropped_bits_ = 0;
  std::vector<Count> counts_;
  /// Holds indexes into `counts_`, counted from 1. It is made with the first count.
  HashIndex index_;
};

}  // namespace tieout
