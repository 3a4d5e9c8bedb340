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

/// Reads values in Parquet's PLAIN encoding into the slots of a column. Text is viewed where it lies.
class PlainValues {
 public:
  static bool Handles(const parquet::ColumnDescriptor& leaf, const Type& type);

  PlainValues(const parquet::ColumnDescriptor& leaf, const Type& type);

  /// Starts on `count` values in any encoding but a dictionary's, which `bytes`, a part of `page`, holds.
  /// The library decodes those that are not PLAIN.
  void Start(int encoding, Buffer page, std::string_view bytes, size_t count);
  /// What the views point into.
  const Buffer& page() const { return page_; }

  void Read(size_t count, char* slots);
  /// All `count` values of a page that holds nothing else. They stay where they lie if they need no conversion.
  Column ReadAll(Buffer page, size_t count);
  void Skip(size_t count);

 private:
  std::string_view TakeByteArray();
  const char* TakeFixed(size_t count);

  const parquet::ColumnDescriptor* leaf_;
  const Type* type_;
  /// Bytes a value; 0 where each has its length before it.
  size_t stride_;
  Buffer page_;
  std::string_view bytes_;
};

}  // namespace tieout
