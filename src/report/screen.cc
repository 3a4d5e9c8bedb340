#include "report/screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace tieout {
namespace {

std::string Spaces(const std::string& text, size_t width) {
  return std::string(width - std::min(width, WidthOf({{text}})), ' ');
}

}  // namespace

size_t WidthOf(const Phrase& phrase) {
  size_t width = 0;
  for (const Span& span : phrase) width += DisplayWidth(MakeVisible(span.text));
  return width;
}

std::string PadRight(const std::string& text, size_t width) { return text + Spaces(text, width); }
std::string PadLeft(const std::string& text, size_t width) { return Spaces(text, width) + text; }

void Screen::Put(const Phrase& phrase) {
  static constexpr std::array kCodes = {"", "1", "2", "31", "32", "33", "36", "1;31", "1;32"};
  for (const Span& span : phrase) {
    if (column_ >= style_.width) return;
    const std::string shown = Clip(MakeVisible(span.text), style_.width - column_);
    const bool is_inked = style_.colour && span.ink != Ink::kPlain && !shown.empty();
    text_ += is_inked ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(span.ink)), shown) : shown;
    column_ += DisplayWidth(shown);
  }
}

void Screen::EndLine() {
  while (text_.ends_with(' ')) text_.pop_back();
  text_ += '\n';
  column_ = 0;
}

void Screen::Gap() {
  if (!text_.ends_with("\n\n")) text_ += '\n';
}

void Screen::Flow(const Phrase& head, const std::vector<Phrase>& phrases, size_t indent, size_t spacing,
                  size_t most_lines) {
  Put(head);
  size_t lines = 1;
  for (size_t i = 0; i < phrases.size(); ++i) {
    const size_t gap = i > 0 ? spacing : 0;
    const size_t room_for_ellipsis = lines == most_lines && i + 1 < phrases.size() ? 2 : 0;
    const size_t width = WidthOf(phrases[i]);
    if (column_ + gap + width + room_for_ellipsis <= style_.width ||
        (column_ <= indent && i == 0 && indent + width <= style_.width)) {
      Put({{std::string(gap, ' ')}});
    } else if (lines++ < most_lines) {
      EndLine();
      // A long flag is indented less, so that its end is not cut off.
      Put({{std::string(std::clamp(style_.width - std::min(width, style_.width), std::min<size_t>(indent, 4), indent),
                        ' ')}});
    } else {
      Put({{" …", Ink::kDim}});
      break;
    }
    Put(phrases[i]);
  }
  EndLine();
}

void Screen::Prose(const Phrase& head, const Span& text) {
  std::vector<Phrase> words;
  for (std::string& word : Split(text.text, ' ')) words.push_back({{std::move(word), text.ink}});
  Flow(head, words, WidthOf(head), 1);
}

void Screen::WholeLine(const Span& text) {
  const size_t width = std::exchange(style_.width, SIZE_MAX / 2);
  Put({text});
  style_.width = width;
  EndLine();
}

void Screen::Table(const std::vector<std::vector<Span>>& rows, std::string_view alignments) {
  std::vector<size_t> widths(alignments.size());
  for (const std::vector<Span>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], WidthOf({row[i]}));
  }
  for (const std::vector<Span>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const Span cell = {row[i].text, &row == rows.data() ? Ink::kDim : row[i].ink};
      const Span padding = {Spaces(cell.text, widths[i])};
      Put(alignments[i] == 'r' ? Phrase{{"  "}, padding, cell} : Phrase{{"  "}, cell, padding});
    }
    EndLine();
  }
}

}  // namespace tieout
