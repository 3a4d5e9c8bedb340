#include "connectors/formats/json/row_range.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/message.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/json/brackets.h"
#include "connectors/formats/json/row_parser.h"

namespace tieout {
namespace {

constexpr size_t kStep = 64 << 10;

struct Mark {
  uint64_t offset;
  /// This is 0 at the end of the file.
  char byte;
};

Mark SkipSpace(const File& file, uint64_t offset) {
  for (; offset < file.size(); offset += kStep) {
    const Buffer bytes = file.Read(offset, kStep);
    const size_t at = bytes.view().find_first_not_of(kJsonSpace);
    if (at != std::string_view::npos) return {.offset = offset + at, .byte = bytes.view()[at]};
  }
  return {.offset = file.size(), .byte = 0};
}

/// Returns the range of the file's only non-empty array member. Returns nullopt unless the file is a single object with
/// exactly one such member.
std::optional<ByteRange> FindOnlyFilledArray(const File& file, uint64_t object, const Context& context) {
  BracketFinder finder;
  size_t depth = 0;
  std::optional<ByteRange> array;
  for (uint64_t offset = object; offset < file.size(); offset += kStep) {
    context.CheckInterrupt();
    const Buffer bytes = file.Read(offset, kStep);
    const std::string_view text = bytes.view();
    for (size_t at = finder.Next(text, 0); at < text.size(); at = finder.Next(text, at + 1)) {
      const uint64_t next = offset + at + 1;
      if (text[at] == '\n') return std::nullopt;
      if (text[at] == '[' && depth == 1 && SkipSpace(file, next).byte != ']') {
        if (array) return std::nullopt;
        array = {.begin = next - 1, .end = 0};
      }
      depth = text[at] == '[' || text[at] == '{' ? depth + 1 : depth - 1;
      if (depth == 1 && array && array->end == 0) array->end = next;
      if (depth == 0) return SkipSpace(file, next).offset == file.size() ? array : std::nullopt;
    }
  }
  return std::nullopt;
}

/// Describes the object that wraps the array of rows, and validates that object's other members.
RowRange DescribeWrapper(const File& file, uint64_t object, ByteRange array, const Context& context) {
  constexpr std::string_view kStandIn = "[0]";
  const Buffer before = file.Read(object, array.begin - object);
  const Buffer after = file.Read(array.end, file.size());
  const Buffer wrapper = Buffer::CopyOf(fmt::format("{}{}{}", before.view(), kStandIn, after.view()));
  RowRange range{.bytes = array};
  std::string holder;
  std::vector<std::string> others;
  try {
    RowParser parser;
    for (const JsonMember& member : parser.Parse(wrapper.view().substr(0, MeasureObject(wrapper.view())))) {
      range.wrapper_members.emplace_back(member.name);
      const bool holds_rows = member.kind == JsonKind::kNested && member.text == kStandIn;
      (holds_rows ? holder : others.emplace_back()) = fmt::format("\"{}\"", member.name);
    }
  } catch (const JsonFault& fault) {
    const auto at = static_cast<size_t>(fault.at() - wrapper.data());
    const size_t after_begin = before.size() + kStandIn.size();
    FailInJson(file, at < after_begin ? object + at : array.end + at - after_begin, fault.problem(), context);
  }
  const std::string skipped =
      others.empty() ? "" : fmt::format(" and skipped {}: {}", Counted(others.size(), "other member"), SomeOf(others));
  range.note = MakeNote("json_wrapper", Message::Format("{}: took the rows from the array {}{} ({} jsonl)", file.name(),
                                                        holder, skipped, "format"_option));
  return range;
}

bool IsNamedAsLines(const File& file) {
  const std::string name = AsciiLower(std::filesystem::path(file.name()).filename().string());
  return name.find(".jsonl") != std::string::npos || name.find(".ndjson") != std::string::npos;
}

}  // namespace

RowRange FindRows(const File& file, const std::string& format, const Context& context) {
  const bool is_lines = format.empty() ? IsNamedAsLines(file) : format == "jsonl";
  const Mark first = SkipSpace(file, ByteOrderMarkSize(file.Read(0, 3).view()));
  const std::optional<ByteRange> array =
      first.byte == '{' && !is_lines ? FindOnlyFilledArray(file, first.offset, context) : std::nullopt;
  if (array && SkipSpace(file, array->begin + 1).byte == '{' &&
      file.size() - (array->end - array->begin) <= kMostJsonRowBytes) {
    return DescribeWrapper(file, first.offset, *array, context);
  }
  return {.bytes = {.begin = first.offset, .end = file.size()}};
}

}  // namespace tieout
