#include "result/sketches.h"
#include "values/column_hash.h"

#include <algorithm>
#include <array>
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
  if (ranks_.empty()) ranks_.resize(size_t{1} << kIndexBits);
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
  if (counts_.empty()) Reindex();
  const uint64_t prefix = ToOrdered(value) >> dropped_bits_;
  const uint64_t number = index_.Insert(Mix(prefix), counts_.size() + 1,
                                        [&](uint64_t known) { return counts_[known - 1].prefix == prefix; });
  if (number > counts_.size()) counts_.push_back({.prefix = prefix, .count = 0});
  counts_[number - 1].count += count;
  if (counts_.size() > kMostRanges) Shrink();
}

void RangeSketch::Transfer(Archive& archive) {
  archive(dropped_bits_, counts_);
  if (!counts_.empty()) Reindex();
}

void RangeSketch::Merge(const RangeSketch& other) {
  if (other.counts_.empty()) return;
  const int bits = std::max(dropped_bits_, other.dropped_bits_);
  for (Count& own : counts_) own.prefix >>= bits - dropped_bits_;
  for (const Count& theirs : other.counts_)
    counts_.push_back({.prefix = theirs.prefix >> (bits - other.dropped_bits_), .count = theirs.count});
  dropped_bits_ = bits;
  Shrink();
}

void RangeSketch::Shrink() {
  std::ranges::sort(counts_, {}, &Count::prefix);
  // Two neighbours become one range once all bits in which they differ are dropped.
  std::array<size_t, 65> joined_at{};
  for (size_t i = 1; i < counts_.size(); ++i) ++joined_at[std::bit_width(counts_[i - 1].prefix ^ counts_[i].prefix)];
  int bits = 0;
  for (size_t ranges = counts_.size() - joined_at[0]; ranges > kMostRanges;)
    ranges -= joined_at[static_cast<size_t>(++bits)];
  dropped_bits_ += bits;
  for (const Count& fine : std::exchange(counts_, {})) {
    if (counts_.empty() || counts_.back().prefix != fine.prefix >> bits)
      counts_.push_back({.prefix = fine.prefix >> bits, .count = 0});
    counts_.back().count += fine.count;
  }
  Reindex();
}

void RangeSketch::Reindex() {
  index_.Reset(kMostRanges + 1);
  for (size_t i = 0; i < counts_.size(); ++i)
    index_.Insert(Mix(counts_[i].prefix), i + 1, [](uint64_t /*known*/) { return false; });
}

std::vector<RangeSketch::Range> RangeSketch::Ranges() const {
  std::vector<Count> sorted = counts_;
  std::ranges::sort(sorted, {}, &Count::prefix);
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
