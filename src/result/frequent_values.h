#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spilling_counter.h"
#include "base/top_k.h"
#include "result/diff_result.h"

namespace tieout {

/// Finds the most frequent texts in bounded memory, given one text for each row.
///
/// Counts are exact up to 256 distinct texts. Past that, they are scaled up from a sample: the 1,024 rows with the
/// lowest ranks. A rank is a fixed hash of the row's key, so the counts do not depend on row order or on threads.
class FrequentValues {
 public:
  /// `text()` is called only when the text is needed.
  template <typename MakeText>
  void Add(uint64_t rank, const MakeText& text) {
    Draw(rank, text);
    if (is_exact_) Count(text(), 1);
  }

  /// Does the part of `Add` that depends on the row. The caller must also `Count` the row while `is_exact()`.
  template <typename MakeText>
  void Draw(uint64_t rank, const MakeText& text) {
    ++total_;
    if (!drawn_.full() || rank <= drawn_.last().first) [[unlikely]]
      drawn_.Add({rank, std::string(text())});
  }

  void Count(std::string_view text, uint64_t rows);
  bool is_exact() const { return is_exact_; }

  void Merge(FrequentValues other);
  void Transfer(Archive& archive);
  /// Returns up to `count` texts, most frequent first. An estimate is listed only if enough sampled rows support it.
  std::vector<Frequent<std::string>> Top(size_t count) const;

 private:
  static constexpr size_t kExactTexts = 256;
  static constexpr size_t kDrawnRows = 1024;

  uint64_t total_ = 0;
  bool is_exact_ = true;
  TextMap<uint64_t> counts_;
  TopK<std::pair<uint64_t, std::string>> drawn_{kDrawnRows};
};

}  // namespace tieout
