#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "values/column.h"
#include "values/type.h"

namespace parquet {
class ColumnDescriptor;
}

namespace tieout {

/// Reads values in Parquet's PLAIN encoding into the slots of a column. Text is not copied: its slots view the page.
class PlainValues {
 public:
  static bool Handles(const parquet::ColumnDescriptor& leaf, const Type& type);

  PlainValues(const parquet::ColumnDescriptor& leaf, const Type& type);

  /// Starts reading `count` values from `bytes`, which is a part of `page`. They may be in any encoding except a
  /// dictionary encoding. The library decodes those that are not PLAIN.
  void Start(int encoding, Buffer page, std::string_view bytes, size_t count);
  /// Returns the buffer that views of text point into.
  const Buffer& page() const { return page_; }

  void Read(size_t count, char* slots);
  /// Reads all `count` values of a page that holds nothing else. 64-bit integers and doubles are not copied.
  Column ReadAll(Buffer page, size_t count);
  void Skip(size_t count);

 private:
  std::string_view TakeByteArray();
  const char* TakeFixed(size_t count);

  const parquet::ColumnDescriptor* leaf_;
  const Type* type_;
  /// This is the size of a value in bytes, or 0 if each value has a length prefix.
  size_t stride_;
  Buffer page_;
  std::string_view bytes_;
};

}  // namespace tieout
