#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/xlsx/package.h"

namespace tieout {

/// Holds the texts that cells refer to by index. The first ones stay in memory, and the rest go to temporary files.
/// Writers list texts in order of first use, so those in memory tend to include the most frequent.
class SharedStrings {
 public:
  /// `part` may be empty.
  SharedStrings(const Package& package, const std::string& part, Context& context);

  /// Returns the text at `index`, or nullopt if that is out of range.
  std::optional<std::string> At(uint64_t index) const;

 private:
  class Reader;

  /// Stores appended bytes, the first in memory and the rest in a temporary file.
  class SpillingBytes {
   public:
    explicit SpillingBytes(Context& context);

    uint64_t size() const { return head_.size() + (tail_ ? tail_->size() : 0) + pending_.size(); }
    void Append(std::string_view bytes);
    /// Must be called before `ReadAt`.
    void Flush();
    void ReadAt(uint64_t offset, size_t size, char* into) const;

   private:
    Context* context_;
    size_t allowance_;
    std::string head_;
    std::unique_ptr<TempFile> tail_;
    std::string pending_;
  };

  void Add(std::string_view text);

  SpillingBytes texts_;
  /// Holds the 64-bit offset at which each text begins, and the one at which the last ends.
  SpillingBytes bounds_;
};

}  // namespace tieout
