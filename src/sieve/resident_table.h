#pragma once

#include <functional>
#include <vector>

#include "base/context.h"
#include "base/hash_index.h"
#include "compare/row_codec.h"

namespace tieout {

/// Keeps records in memory, and finds them by the hash of their key. All workers share one table.
class ResidentTable {
 public:
  explicit ResidentTable(Context& context) : context_(&context), shelves_(context.threads()) {}

  /// Returns how much memory records of these sizes take, with their part of the index.
  static uint64_t BytesFor(std::span<const size_t> sizes);
  /// Returns a place for each of the records. They must be written before `Index` is called.
  std::vector<char*> Allocate(size_t worker, std::span<const size_t> sizes);
  /// Indexes the records. Those whose hash occurs more than once all get the mark `repeated`.
  void Index(uint8_t repeated);
  /// Returns a record for each hash. Its data is null if no record has that hash.
  std::vector<RowRecord> Find(std::span<const uint64_t> hashes) const;
  /// Takes some marks off every record.
  void Unmark(uint8_t marks);
  /// Visits the records in blocks, on all workers, and frees them.
  void Drain(const std::function<void(size_t worker, std::string_view block)>& visit);

 private:
  struct Block {
    BlockPool::Memory memory;
    size_t size = 0;
  };
  /// Holds the records that one worker added.
  struct alignas(64) Shelf {
    std::vector<Block> blocks;
    uint64_t records = 0;
  };

  std::vector<Block*> AllBlocks();

  Context* context_;
  std::vector<Shelf> shelves_;
  HashIndex index_;
  /// This is how much of a record is prefetched when it is found.
  size_t usual_size_ = 0;
};

}  // namespace tieout
