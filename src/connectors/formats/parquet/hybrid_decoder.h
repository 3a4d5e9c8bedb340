#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout {

/// Decodes Parquet's RLE/bit-packing hybrid encoding, in which levels and dictionary codes are stored. Throws
/// `ArrowFailure` when asked for more values than there are.
class HybridDecoder {
 public:
  HybridDecoder() = default;
  /// Eight bytes past the end of `bytes` may be read.
  HybridDecoder(std::string_view bytes, unsigned bit_width);

  /// Decodes the next `count` values. `T` is `uint8_t` or `uint32_t`.
  template <typename T>
  void Read(size_t count, T* into);
  void Skip(size_t count);
  /// Returns whether the next `count` values are all in one repeated run of `value`. It consumes no values.
  bool Repeats(uint32_t value, size_t count);

 private:
  void StartRun();

  std::string_view bytes_;
  unsigned bit_width_ = 0;
  size_t left_in_run_ = 0;
  /// Points to the current bit-packed run, and is null in a repeated run.
  const char* packed_ = nullptr;
  size_t packed_index_ = 0;
  uint32_t repeated_ = 0;
};

}  // namespace tieout
