#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tieout {

/// Holds switches that force small inputs down the code paths made for large ones. None changes a count.
struct Tuning {
  /// The default is small enough that a batch of a dozen columns stays in the second-level cache.
  size_t batch_rows = 2048;
  /// A split holds this many bytes of CSV or rows of Parquet. With 0, the source decides.
  size_t split_size = 0;
  /// Names the SIMD kernel to use. If it is empty, the best one that the processor supports is used.
  std::string simd;
  int hash_bits = 64;
  bool spill = false;
  /// Is true if even a sample of a few rows may decide that a column is carried.
  bool carry = false;
  bool same_bytes = true;
  bool page_kernels = true;
  /// A fetch that takes this long brings advice on how to avoid it.
  int slow_fetch_seconds = 30;
  // Where one of these is unset, the engine decides from the data.
  std::optional<bool> lock_step;
  std::optional<bool> raw_records;
  std::optional<bool> fingerprints;
  std::optional<bool> streaming_join;

  /// Reads "name=value,name=value".
  static Tuning Parse(std::string_view text);
};

}  // namespace tieout
