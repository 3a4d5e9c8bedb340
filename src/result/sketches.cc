#include "result/sketches.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace tieout {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// Maps a double to an integer that sorts in the same order.
uint64_t ToOrdered(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

double FromOrdered(uint64_t bits) { return std::bit_cast<double>((bits & kSignBit) != 0 ? bits ^ kSignBit : ~bits); }

}  // namespace

void DistinctSketch::Add(uint64_t hash) {
  ranks_.resize(size_t{1} << kIndexBits);
  uint8_t& rank = ranks_[hash >> (64 - kIndexBits)];
  rank = std::max(rank, static_cast<uint8_t>(std::min(std::countr_zero(hash), 64 - kIndexBits) + 1));
}

void DistinctSketch::Merge(const DistinctSketch& other) {
  ranks_.resize(std::max(ranks_.size(), other.ranks_.size()));
  for (size_t i = 0; i < other.ranks_.size(); ++i) ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
}

uint64_t DistinctSketch::Estimate() const {
  if (ranks_.empty()) return 0;
  const auto registers = static_cast<double>(ranks_.size());
  double harmonic = 0;
  for (const uint8_t rank : ranks_) harmonic += std::ldexp(1.0, -rank);
  const double estimate = 0.7213 / (1 + 1.079 / registers) * registers * registers / harmonic;
  // For few values, the share of empty registers gives a better estimate (linear counting).
  const auto empty = static_cast<double>(std::ranges::count(ranks_, 0));
  const double by_empty = empty > 0 ? registers * std::log(registers / empty) : estimate;
  return static_cast<uint64_t>(std::llround(by_empty <= 2.75 * registers ? by_empty : estimate));
}

void RangeSketch::Add(double value, uint64_t count) {
  counts_[ToOrdered(value) >> dropped_bits_] += count;
  Shrink();
}

void RangeSketch::Transfer(Archive& archive) { archive(dropped_bits_, counts_); }

void RangeSketch::Merge(const RangeSketch& other) {
  if (other.dropped_bits_ > dropped_bits_) DropBits(other.dropped_bits_ - dropped_bits_);
  for (const auto& [prefix, count] : other.counts_) counts_[prefix >> (dropped_bits_ - other.dropped_bits_)] += count;
  Shrink();
}

void RangeSketch::DropBits(int bits) {
  dropped_bits_ += bits;
  for (const auto& [prefix, count] : std::exchange(counts_, {})) counts_[prefix >> bits] += count;
}

void RangeSketch::Shrink() {
  constexpr size_t kMostRanges = 1024;
  while (counts_.size() > kMostRanges) DropBits(1);
}

std::vector<RangeSketch::Range> RangeSketch::Ranges() const {
  std::vector<std::pair<uint64_t, uint64_t>> sorted(counts_.begin(), counts_.end());
  std::ranges::sort(sorted);
  std::vector<Range> ranges;
  ranges.reserve(sorted.size());
  for (const auto& [prefix, count] : sorted) {
    const uint64_t first = prefix << dropped_bits_;
    ranges.push_back(
        {.low = FromOrdered(first), .high = FromOrdered(first | ((uint64_t{1} << dropped_bits_) - 1)), .count = count});
  }
  return ranges;
}

}  // namespace tieout
