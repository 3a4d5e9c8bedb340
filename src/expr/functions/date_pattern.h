#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/spelling.h"

namespace tieout::expr {

/// Reads and writes timestamps by a pattern such as `dd/MM/yyyy HH:mm`, in the letters of Java's DateTimeFormatter.
class DatePattern {
 public:
  /// A part is either a run of one pattern letter or literal text.
  struct Part {
    char letter = '\0';
    size_t count = 0;
    std::string text = {};
  };

  /// `offset` is where the pattern stands in the expression.
  DatePattern(std::string_view text, size_t offset);

  const std::string& text() const { return text_; }
  std::optional<WrittenTimestamp> Read(std::string_view text) const;
  std::string Write(const Decimal& instant, const TimeZone& zone) const;

 private:
  std::string text_;
  std::vector<Part> parts_;
};

}  // namespace tieout::expr
