#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "compare/pairing.h"

namespace tieout {

/// One row as a run of bytes, which is how rows are partitioned and spilled.
///
/// A record is its key's hash, its size, a byte of marks, a bit for each cell that is not NULL, the cells of fixed
/// width, and then each other cell after its length.
class RowRecord {
 public:
  static constexpr size_t kHeaderSize = 13;

  RowRecord() = default;
  explicit RowRecord(const char* bytes) : bytes_(bytes) {}
  static size_t SizeAt(const char* bytes) { return Load<uint32_t>(bytes + kSizeOffset); }

  const char* data() const { return bytes_; }
  uint64_t hash() const { return Load<uint64_t>(bytes_); }
  size_t size() const { return SizeAt(bytes_); }
  Side side() const { return static_cast<Side>(bytes_[kMarksOffset] & 1); }
  std::string_view whole() const { return {bytes_, size()}; }
  std::string_view cells() const { return whole().substr(kHeaderSize); }

  /// A mark for whoever owns the record's memory.
  bool is_paired() const { return (bytes_[kMarksOffset] & 2) != 0; }
  void MarkPaired() const { const_cast<char*>(bytes_)[kMarksOffset] |= 2; }

  static void WriteHeader(char* bytes, uint64_t hash, uint32_t size, Side side) {
    Store(bytes, hash);
    Store(bytes + kSizeOffset, size);
    bytes[kMarksOffset] = static_cast<char>(side);
  }

 private:
  static constexpr size_t kSizeOffset = 8;
  static constexpr size_t kMarksOffset = 12;

  const char* bytes_ = nullptr;
};

template <typename Visitor>
void ForEachRecord(std::string_view block, const Visitor& visit) {
  for (const char* at = block.begin(); at != block.end(); at += RowRecord::SizeAt(at)) {
    // Each record is found from the one before, so every cache miss would be waited for in turn.
    for (const size_t ahead : {2048, 2112}) __builtin_prefetch(at + ahead);
    visit(RowRecord(at));
  }
}

/// Between one side's batches and its records, a column at a time.
class RowCodec {
 public:
  RowCodec(const Pairing& pairing, Side side);

  /// The records, one after another.
  Buffer Encode(const Batch& batch, std::span<const uint64_t> hashes) const;
  /// The columns before `end`. Their text views the records.
  Batch Decode(std::span<const RowRecord> records, size_t end = SIZE_MAX) const;

 private:
  Side side_;
  std::vector<uint32_t> widths_;
  /// Of each cell of fixed width.
  std::vector<size_t> offsets_;
  size_t fixed_size_;
};

inline Both<RowCodec> CodecsFor(const Pairing& pairing) {
  return {RowCodec(pairing, kLeft), RowCodec(pairing, kRight)};
}

}  // namespace tieout
