#include "connectors/formats/json/row_cutter.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "connectors/formats/json/brackets.h"
#include "connectors/formats/text/encoding.h"

namespace tieout {

bool JsonBlock::IsUtf8() const { return rows.empty() || tieout::IsUtf8({rows.front().begin(), rows.back().end()}); }

std::optional<JsonBlock> RowCutter::Next() {
  if (rest_.begin == rest_.end) return std::nullopt;
  JsonBlock block;
  block.offset = rest_.begin;
  try {
    for (size_t size = block_bytes_; rest_.begin == block.offset; size = std::min(2 * size, kMostJsonRowBytes)) {
      block.bytes = file_->Read(rest_.begin, std::min<uint64_t>(size, rest_.end - rest_.begin));
      const bool is_last = block.offset + block.bytes.size() == rest_.end;
      const size_t used = Cut(block);
      rest_.begin += used;
      if (is_last && used < block.bytes.size()) {
        throw JsonFault(block.bytes.data() + used,
                        "the file ends inside the object that begins here; it was cut off, so write or copy it again");
      }
      if (is_last && state_ >= State::kFirstItem && state_ != State::kAfterArray) {
        throw JsonFault(block.bytes.data() + used - 1,
                        "the file ends before the array's ]; it was cut off, so write or copy it again");
      }
      if (used == 0 && size >= kMostJsonRowBytes) {
        throw JsonFault(block.bytes.data(),
                        fmt::format("the row that begins here takes more than {}; if the file is whole and this object "
                                    "holds the rows, take them out, as with jq -c '.rows[]'",
                                    PrintSize(kMostJsonRowBytes)));
      }
    }
  } catch (const JsonFault& fault) {
    block.fault = fault;
    rest_.begin = rest_.end;
  }
  return block;
}

size_t RowCutter::Cut(JsonBlock& block) {
  const std::string_view text = block.bytes.view();
  for (size_t at = 0; at < text.size();) {
    if (kJsonSpace.find(text[at]) != std::string_view::npos || TakePunctuation(&text[at])) {
      ++at;
      continue;
    }
    const size_t size = MeasureObject(text.substr(at));
    if (size == 0) return at;
    block.rows.push_back(text.substr(at, size));
    at += size;
    state_ = state_ <= State::kSequence ? State::kSequence : State::kAfterItem;
  }
  return text.size();
}

bool RowCutter::TakePunctuation(const char* at) {
  if (state_ == State::kAfterArray)
    throw JsonFault(at, "bad JSON: more follows the array's ]; join the arrays, or write one object a line");
  if (*at == '[' && state_ == State::kStart) {
    state_ = State::kFirstItem;
  } else if (*at == ']' && (state_ == State::kFirstItem || state_ == State::kAfterItem)) {
    state_ = State::kAfterArray;
  } else if (state_ == State::kAfterItem) {
    if (*at != ',') throw JsonFault(at, "bad JSON: a comma or the array's ] is missing before this; add it");
    state_ = State::kAfterComma;
  } else if (*at == '{') {
    return false;
  } else if (*at == ',' || *at == ']' || *at == '}') {
    throw JsonFault(at, "bad JSON: a stray comma or bracket stands here or just before; remove it");
  } else {
    throw JsonFault(at, Message::Format("this row is not a JSON object; write each as {{\"column\": value, ...}}, or "
                                        "name the file's real format with {}",
                                        "format"_option));
  }
  return true;
}

std::optional<JsonBlock> CutLines(const File& file, ByteRange range, ByteRange part) {
  constexpr uint64_t kLongestOverhang = 1 << 20;
  JsonBlock block;
  // The byte before the part says whether a line begins with it.
  block.offset = part.begin - static_cast<uint64_t>(part.begin > range.begin);
  const size_t size = part.end - block.offset;
  for (uint64_t overhang = 4 << 10;; overhang *= 16) {
    if (overhang > kLongestOverhang) return std::nullopt;
    block.bytes = file.Read(block.offset, std::min(size + overhang, range.end - block.offset));
    if (block.offset + block.bytes.size() == range.end ||
        block.bytes.view().find('\n', size - 1) != std::string_view::npos)
      break;
  }
  const std::string_view text = block.bytes.view();
  const auto end_of_line = [&](size_t at) { return std::min(text.find('\n', at), text.size()); };
  for (size_t at = part.begin > range.begin ? end_of_line(0) + 1 : 0; at < size;) {
    const size_t end = end_of_line(at);
    const std::string_view line = text.substr(at, end - at);
    const size_t first = line.find_first_not_of(kJsonSpace);
    if (first != std::string_view::npos)
      block.rows.push_back(line.substr(first, line.find_last_not_of(kJsonSpace) + 1 - first));
    at = end + 1;
  }
  return block;
}

JsonSplit JsonSplit::Of(const JsonBlock& block, bool is_cut_by_line) {
  const auto shares_or_breaks_line = [](std::string_view row, std::string_view next) {
    return std::string_view(row.data(), next.data()).find('\n') < row.size() ||
           std::find(row.data() + row.size(), next.data(), '\n') == next.data();
  };
  const std::string_view last = block.rows.back();
  return {.bytes = {.begin = block.OffsetOf(block.rows[0].data()), .end = block.OffsetOf(last.data()) + last.size()},
          .rows = static_cast<uint32_t>(block.rows.size()),
          .has_row_a_line =
              is_cut_by_line || (last.find('\n') == std::string_view::npos &&
                                 std::ranges::adjacent_find(block.rows, shares_or_breaks_line) == block.rows.end())};
}

JsonBlock JsonSplit::ReadAgain(const File& file) const {
  JsonBlock block;
  block.offset = bytes.begin;
  block.bytes = file.Read(bytes.begin, bytes.end - bytes.begin);
  const std::string_view text = block.bytes.view();
  for (size_t at = text.find('{'); at < text.size(); at = text.find('{', at + block.rows.back().size())) {
    const std::string_view rest = text.substr(at);
    block.rows.push_back(rest.substr(0, has_row_a_line ? rest.rfind('}', rest.find('\n')) + 1 : MeasureObject(rest)));
    if (block.rows.back().empty()) FailChanged(file.name());
  }
  if (block.rows.size() != rows) FailChanged(file.name());
  return block;
}

}  // namespace tieout
