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

/// The texts to which cells refer by number. Writers list them as they first occur, so the first ones, which stay in
/// memory, take in those that recur most. The rest lie in temporary files.
class SharedStrings {
 public:
  /// `part` may be empty.
  SharedStrings(const Package& package, const std::string& part, Context& context);

  /// Nothing if there are not so many.
  std::optional<std::string> At(uint64_t index) const;

 private:
  class Reader;

  /// Bytes, of which the first so many are in memory.
  class Tape {
   public:
    explicit Tape(Context& context);

    uint64_t size() const { return head_.size() + (tail_ ? tail_->size() : 0) + pending_.size(); }
    void Append(std::string_view bytes);
    /// Must come before reading.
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

  Tape texts_;
  /// Where each text begins, and where the last ends, in 64 bits.
  Tape bounds_;
};

}  // namespace tieout
