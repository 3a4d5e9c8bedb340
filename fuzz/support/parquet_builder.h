#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tieout::fuzz {

/// One page of a column. Its numeric codes are those of parquet.thrift.
struct ParquetPage {
  enum class Kind : uint8_t { kData, kDictionary, kDataOfVersion2 };

  Kind kind = Kind::kData;
  int encoding = 0;
  int values = 0;
  /// These two members apply only to data pages of version 2.
  int nulls = 0;
  int level_bytes = 0;
  std::string_view bytes;
};

struct ParquetColumn {
  int physical_type = 0;
  /// A negative number means that there is no converted type.
  int converted_type = -1;
  int length = 0;
  int precision = 0;
  int scale = 0;
  bool is_optional = false;
  bool is_snappy = false;
  std::vector<ParquetPage> pages = {};
};

/// Builds a file with the one column `id`. Its footer and page headers are valid whatever the pages hold.
std::string BuildParquet(const ParquetColumn& column);

}  // namespace tieout::fuzz
