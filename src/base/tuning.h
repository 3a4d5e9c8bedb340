#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tieout {

/// Switches that push small inputs down the paths made for large ones. None changes a result.
struct Tuning {
  /// Few enough that a batch of a dozen columns stays in the second-level cache.
  size_t batch_rows = 2048;
  /// Bytes of CSV or rows of Parquet in a unit of work; 0 leaves it to the source.
  size_t split_size = 0;
  /// Empty for the best kernel that the processor has.
  std::string simd;
  int hash_bits = 64;
  bool spill = false;
  bool same_bytes = true;
  bool page_kernels = true;
  // Unset, the engine decides from what it sees.
  std::optional<bool> lock_step;
  std::optional<bool> raw_records;
  std::optional<bool> fingerprints;
  std::optional<bool> resident_join;

  /// Reads "name=value,name=value".
  static Tuning Parse(std::string_view text);
};

}  // namespace tieout
