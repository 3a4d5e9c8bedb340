#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tieout {

/// How to read one side. What is left empty is detected.
struct ReadOptions {
  /// `csv`, `tsv` or `parquet`.
  std::string format;
  std::optional<char> delimiter;
  /// Unquoted CSV fields that stand for NULL, beside the empty one.
  std::vector<std::string> null_tokens;
  bool quoted_empty_is_text = false;
  /// Of timestamps that name none.
  std::string timezone;
};

}  // namespace tieout
