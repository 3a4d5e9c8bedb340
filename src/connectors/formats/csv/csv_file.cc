#include "connectors/formats/csv/csv_file.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

/// This many bytes are read past a split's end to complete its last record. A longer record costs a second read.
constexpr uint64_t kOverhang = 8 << 10;

/// Finds the last byte before `end` that is one of `bytes`, or with `is_one_of` false the last that is not. Returns the
/// offset after it, or 0 if there is none.
uint64_t AfterLast(const File& file, uint64_t end, bool is_one_of, std::string_view bytes) {
  while (end > 0) {
    const uint64_t begin = end - std::min(end, kOverhang);
    const Buffer chunk = file.Read(begin, end - begin);
    const size_t last = is_one_of ? chunk.view().find_last_of(bytes) : chunk.view().find_last_not_of(bytes);
    if (last != std::string_view::npos) return begin + last + 1;
    end = begin;
  }
  return 0;
}

uint64_t EndOfContent(const File& file, const CsvSyntax& syntax, uint64_t last_lines) {
  uint64_t end = file.size();
  for (; last_lines > 0; --last_lines)
    end = AfterLast(file, AfterLast(file, end, false, std::string("\r\n") + syntax.separator), true, "\r\n");
  const uint64_t content = AfterLast(file, end, false, syntax.return_ends_line ? "\r\n" : "\n");
  if (!syntax.escapes_outside_quotes() || content == end) return content;
  // The last field may end in a line break that is escaped.
  return content + (content - AfterLast(file, content, false, std::string(1, *syntax.escape))) % 2;
}

}  // namespace

uint64_t CountLineBreaks(const File& file, uint64_t begin, uint64_t end) {
  constexpr uint64_t kChunk = 1 << 20;
  uint64_t breaks = 0;
  char previous = 0;
  for (uint64_t at = begin; at < end; at += kChunk) {
    const Buffer chunk = file.Read(at, std::min(kChunk, end - at));
    for (const char c : chunk.view()) {
      breaks += static_cast<uint64_t>(c == '\r' || (c == '\n' && previous != '\r'));
      previous = c;
    }
  }
  return breaks;
}

CsvFile::CsvFile(std::shared_ptr<File> file, const CsvSyntax& syntax, uint64_t last_lines, const Context& context)
    : file_(std::move(file)),
      scanner_(context.tuning().simd),
      longest_record_(std::min<uint64_t>(context.memory_limit() / 4, uint64_t{1} << 30)),
      end_(EndOfContent(*file_, syntax, last_lines)),
      blank_lines_at_end_(last_lines > 0 ? 0 : std::max<uint64_t>(CountLineBreaks(*file_, end_, file_->size()), 1) - 1),
      syntax_(syntax) {}

Buffer CsvFile::ReadUpToEnd(uint64_t offset, uint64_t at_most) const {
  return file_->Read(offset, offset < end_ ? std::min(at_most, end_ - offset) : 0);
}

CsvBlock CsvFile::Index(Buffer buffer, size_t skip, uint64_t offset, uint64_t limit) const {
  const std::string_view bytes = buffer.view().substr(skip);
  RecordIndex index = scanner_.Scan({.bytes = bytes,
                                     .limit = limit > offset ? limit - offset : 0,
                                     .ends_file = offset + bytes.size() >= end_,
                                     .syntax = syntax_});
  return {.buffer = std::move(buffer), .bytes = bytes.data(), .offset = offset, .index = std::move(index)};
}

CsvBlock CsvFile::ReadRecords(uint64_t begin, uint64_t limit) const {
  if (begin >= limit) return {.buffer = {}, .bytes = nullptr, .offset = begin, .index = {}};
  // Records tend to be alike in length, so room for the last one seen saves reading a long one several times over.
  for (uint64_t overhang = std::min(kOverhang + last_record_bytes_, longest_record_);;
       overhang = std::min(4 * overhang, longest_record_)) {
    CsvBlock block = Index(ReadUpToEnd(begin, limit - begin + overhang), 0, begin, limit);
    if (block.index.outcome == RecordIndex::Outcome::kComplete) {
      if (const auto& records = block.index.records; !records.empty())
        last_record_bytes_ = records.back().end - records.back().begin;
      return block;
    }
    if (block.index.outcome == RecordIndex::Outcome::kUnclosedQuote) {
      Fail(
          "{}: a quote opens a field of this row and is never closed; {}close it, and double any quote inside the "
          "field, or pass {} none",
          PlaceOf(begin + block.index.next), AdviceOnEscapes(block.buffer.view().substr(block.index.next)),
          "quote"_option);
    }
    if (overhang >= longest_record_) {
      Fail(
          "{}: this row runs on for more than {}; look for a quote that is never closed, or raise {} to four times the "
          "longest row (1 GiB at most)",
          PlaceOf(begin + block.index.next), PrintSize(longest_record_), "memory-limit"_option);
    }
  }
}

std::optional<CsvBlock> CsvFile::GuessRecords(uint64_t around, uint64_t limit) const {
  Buffer buffer = ReadUpToEnd(around, limit - around + kOverhang);
  const std::string_view bytes = buffer.view();
  const size_t line_break = bytes.find_first_of("\r\n");
  if (line_break == std::string_view::npos) return std::nullopt;
  const size_t skip = line_break + (bytes.substr(line_break).starts_with("\r\n") ? 2 : 1);
  CsvBlock block = Index(std::move(buffer), skip, around + skip, limit);
  if (block.index.outcome != RecordIndex::Outcome::kComplete) return std::nullopt;
  return block;
}

std::optional<CsvBlock> CsvFile::PickRecords(uint64_t base, std::span<const uint32_t> offsets,
                                             size_t most_bytes) const {
  // Each record is read to just behind the previous one, so that they end up side by side in the buffer.
  const Buffer buffer(offsets.size() * (most_bytes + 1));
  size_t size = 0;
  RecordIndex one;
  for (const uint32_t offset : offsets) {
    const size_t read = std::min<uint64_t>(most_bytes, end_ - (base + offset));
    file_->ReadAt(base + offset, read, buffer.data() + size);
    scanner_.Scan({.bytes = {buffer.data() + size, read},
                   .limit = 1,
                   .ends_file = base + offset + read == end_,
                   .syntax = syntax_},
                  one);
    if (one.records.empty()) return std::nullopt;
    size += one.records[0].end;
    buffer.data()[size++] = '\n';
  }
  CsvBlock block{.buffer = buffer,
                 .bytes = buffer.data(),
                 .offset = base,
                 .index = scanner_.Scan(
                     {.bytes = buffer.view().substr(0, size), .limit = size, .ends_file = true, .syntax = syntax_})};
  // An escape at the very end of the file would take the added line break for text.
  if (block.index.records.empty() || block.index.records.back().end + 1 != size) return std::nullopt;
  return block;
}

Message CsvFile::AdviceOnEscapes(std::string_view text) const {
  if (syntax_.escape) return {};
  if (text.find("\\\"") != std::string_view::npos)
    return Message::Format(R"(if \" stands for a quote, pass {} '\', or {} spark if Spark wrote the file; else )",
                           "escape"_option, "dialect"_option);
  const bool escapes_more =
      text.ends_with('\\') || text.find(std::string("\\") + syntax_.separator) != std::string_view::npos;
  return escapes_more ? Message::Format(R"(if \ escapes the next character, pass {} '\'; else )", "escape"_option)
                      : Message();
}

std::string CsvFile::PlaceOf(uint64_t offset) const {
  // What looks like bad input may be a file that is being rewritten.
  file_->CheckUnchanged();
  return fmt::format("{}:{}", file_->name(), CountLineBreaks(*file_, 0, offset) + 1);
}

}  // namespace tieout
