#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Sorts any number of records in bounded memory, by the bytes of their keys and then by those of their payloads.
class ExternalSorter {
 public:
  /// The two views are valid only during the call.
  using Visitor = std::function<void(std::string_view key, std::string_view payload)>;

  explicit ExternalSorter(Context& context);

  /// Workers may call this concurrently.
  void Add(size_t worker, std::string_view key, std::string_view payload);
  /// Visits all records in order, and forgets them.
  void Drain(const Visitor& visit);

 private:
  /// A run is a sorted stretch of records. Its bytes are in a file, or else in `held`.
  struct Run {
    std::shared_ptr<TempFile> file = nullptr;
    uint64_t begin = 0;
    uint64_t end = 0;
    std::string held = {};
  };
  struct alignas(64) Shard {
    std::string records;
    std::shared_ptr<TempFile> file;
    std::vector<Run> runs;
  };
  struct Record;
  class RunReader;

  static std::string InOrder(const std::string& records);
  std::shared_ptr<TempFile> NewFile() const;
  void Merge(std::span<Run> runs, const Visitor& visit) const;
  Run MergeToFile(std::span<Run> runs) const;

  Context* context_;
  size_t run_bytes_;
  std::vector<Shard> shards_;
};

}  // namespace tieout
