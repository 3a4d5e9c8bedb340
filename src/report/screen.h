#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tieout/result.h"

namespace tieout {

enum class Ink : uint8_t { kPlain, kBold, kDim, kRed, kGreen, kYellow, kCyan, kAlarm, kSuccess };

struct Span {
  std::string text;
  Ink ink = Ink::kPlain;
};
/// A phrase is a sequence of spans that are kept on one line if they fit.
using Phrase = std::vector<Span>;

/// Lays text out for a terminal. It makes control characters visible, so no text can control the terminal.
class Screen {
 public:
  explicit Screen(TerminalStyle style) : style_(style) {}

  size_t width() const { return style_.width; }
  const std::string& text() const { return text_; }

  /// Adds a blank line, unless there is one already.
  void Gap();
  /// Prints `head` and then the phrases, with `spacing` between them. Wrapped lines are indented by `indent`. An
  /// ellipsis replaces whatever does not fit in `most_lines`.
  void Flow(const Phrase& head, const std::vector<Phrase>& phrases, size_t indent, size_t spacing,
            size_t most_lines = SIZE_MAX);
  /// Prints `head` and then `text`, wrapped at spaces.
  void Prose(const Phrase& head, const Span& text);
  /// Prints a line that is meant to be copied, and so is neither cut nor wrapped.
  void WholeLine(const Span& text);
  /// Prints a table whose columns are as wide as their cells. The first row is the heading. `alignments` has an `l` or
  /// an `r` for each column.
  void Table(const std::vector<std::vector<Span>>& rows, std::string_view alignments);

 private:
  void Put(const Phrase& phrase);
  void EndLine();

  TerminalStyle style_;
  std::string text_;
  size_t column_ = 0;
};

size_t WidthOf(const Phrase& phrase);
std::string PadRight(const std::string& text, size_t width);
std::string PadLeft(const std::string& text, size_t width);

}  // namespace tieout
