#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/archive.h"
#include "base/bucket.h"
#include "base/context.h"

namespace tieout {

/// Lets a map of strings be searched with a view.
struct TextHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

template <typename Mapped>
using TextMap = std::unordered_map<std::string, Mapped, TextHash, std::equal_to<>>;

/// Keeps exact counts for any number of distinct keys, in bounded memory.
class SpillingCounter {
 public:
  using Counts = std::array<uint64_t, 4>;

  explicit SpillingCounter(Context& context);

  /// Returns one worker's counts for a key. The reference is valid until that worker's next call.
  Counts& At(size_t worker, std::string_view key);
  /// Visits each key once with its totals, from one thread at a time, in no particular order.
  void Drain(const std::function<void(std::string_view key, const Counts& counts)>& visit);
  /// Saves or loads the counts. Saving empties the counter, and loading adds to it.
  void Transfer(Archive& archive);

 private:
  struct alignas(64) Local {
    TextMap<Counts> counts;
    uint64_t bytes = 0;
  };

  void Flush(size_t worker);

  Context* context_;
  std::vector<Local> locals_;
  Partitions flushed_;
};

}  // namespace tieout
