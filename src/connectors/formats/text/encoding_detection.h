#pragma once

#include <string>

#include "base/file.h"

namespace tieout {

inline constexpr const char* kWesternCodePage = "WINDOWS-1252";

struct EncodingGuess {
  /// As iconv has it.
  std::string name = "UTF-8";
  bool is_certain = true;
};

/// From a byte-order mark, or else from the file's first megabyte.
EncodingGuess DetectEncoding(const File& file);

}  // namespace tieout
