#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "compare/pairing.h"

namespace tieout {

/// Views one row that is encoded as contiguous bytes. Rows are partitioned and spilled in this form.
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

  /// The owner of the record's memory may set any marks but the lowest bit, from any thread. Returns the earlier marks.
  uint8_t Mark(uint8_t marks) const { return shared_marks().fetch_or(marks, std::memory_order_relaxed); }
  void Unmark(uint8_t marks) const {
    shared_marks().fetch_and(static_cast<uint8_t>(~marks), std::memory_order_relaxed);
  }
  uint8_t marks() const { return shared_marks().load(std::memory_order_relaxed); }

  static void WriteHeader(char* bytes, uint64_t hash, uint32_t size, Side side) {
    Store(bytes, hash);
    Store(bytes + kSizeOffset, size);
    bytes[kMarksOffset] = static_cast<char>(side);
  }

 private:
  static constexpr size_t kSizeOffset = 8;
  static constexpr size_t kMarksOffset = 12;

  std::atomic_ref<uint8_t> shared_marks() const {
    return std::atomic_ref(reinterpret_cast<uint8_t*>(const_cast<char*>(bytes_))[kMarksOffset]);
  }

  const char* bytes_ = nullptr;
};

template <typename Visitor>
void ForEachRecord(std::string_view block, const Visitor& visit) {
  for (const char* at = block.begin(); at != block.end(); at += RowRecord::SizeAt(at)) {
    // Each record is located from the one before, so without prefetching the cache misses could not overlap.
    for (const size_t ahead : {2048, 2112}) __builtin_prefetch(at + ahead);
    visit(RowRecord(at));
  }
}

/// Converts between one side's batches and its records, a column at a time.
class RowCodec {
 public:
  /// Makes a codec for all of a side's slots.
  RowCodec(const Pairing& pairing, Side side);
  /// Makes a codec for batches whose columns have these widths.
  RowCodec(std::vector<uint32_t> widths, Side side);

  /// Returns the batch's rows as consecutive records.
  Buffer Encode(const Batch& batch, std::span<const uint64_t> hashes) const;
  /// Returns the size of each row's record.
  std::vector<size_t> Sizes(const Batch& batch) const;
  /// Writes each row's record at its place in `starts`, which must have room for its size.
  void EncodeAt(const Batch& batch, std::span<const uint64_t> hashes, std::span<const size_t> sizes,
                std::span<char* const> starts) const;
  /// Returns where the cell of a fixed-width column lies in a record.
  size_t OffsetOf(size_t column) const { return offsets_[column]; }
  /// Decodes the columns before `end`. Text cells point into the records.
  Batch Decode(std::span<const RowRecord> records, size_t end = SIZE_MAX) const;

 private:
  Side side_;
  std::vector<uint32_t> widths_;
  /// Holds the offset of each fixed-width cell.
  std::vector<size_t> offsets_;
  size_t fixed_size_;
};

inline Both<RowCodec> CodecsFor(const Pairing& pairing) {
  return {RowCodec(pairing, kLeft), RowCodec(pairing, kRight)};
}

}  // namespace tieout
