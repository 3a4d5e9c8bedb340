#include "connectors/formats/avro/avro_decoder.h"

#include <algorithm>
#include <utility>

#include "base/buffer.h"
#include "connectors/storage/arrow_status.h"
#include "values/nested.h"

namespace tieout {
namespace {

using Encoding = AvroNode::Encoding;

/// Converts a big-endian integer of any length.
std::string_view DecimalCell(std::string_view written, size_t width, std::string& cell) {
  const auto is_negative = [](char first) { return static_cast<signed char>(first) < 0; };
  const char sign = !written.empty() && is_negative(written[0]) ? '\xFF' : '\0';
  const size_t excess = written.size() - std::min(written.size(), width);
  if (excess > 0 && (written.find_first_not_of(sign) < excess || is_negative(written[excess]) != is_negative(sign)))
    throw ArrowFailure("a decimal has more digits than its type");
  cell.assign(written.rbegin(), written.rend());
  cell.resize(width, sign);
  return cell;
}

/// Converts unsigned months, days and milliseconds.
std::string_view IntervalCell(std::string_view written, std::string& cell) {
  if (Load<int32_t>(written.data()) < 0 || Load<int32_t>(written.data() + 4) < 0)
    throw ArrowFailure("a duration has more than 2,147,483,647 months or days");
  cell = written.substr(0, 8);
  AppendRaw(cell, int64_t{Load<uint32_t>(written.data() + 8)} * 1'000'000);
  return cell;
}

}  // namespace

std::string_view AvroDecoder::Take(uint64_t size) {
  if (size > rest_.size()) throw ArrowFailure("a value runs past the end of its block");
  const std::string_view taken(rest_.data(), size);
  rest_.remove_prefix(size);
  return taken;
}

int64_t AvroDecoder::Long() {
  uint64_t zigzag = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<uint8_t>(Take(1)[0]);
    if (shift == 63 && byte > 1) break;
    zigzag |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return static_cast<int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
  }
  throw ArrowFailure("a number has more than 64 bits");
}

uint64_t AvroDecoder::ItemCount() {
  const int64_t written = Long();
  // A negative count is followed by the size of the items.
  if (written < 0) Long();
  const uint64_t count = written < 0 ? 0 - static_cast<uint64_t>(written) : static_cast<uint64_t>(written);
  if (count > rest_.size() + weightless_items_left_) throw ArrowFailure("an array has more items than bytes");
  return count;
}

size_t AvroDecoder::Index(size_t choices) {
  const auto index = static_cast<uint64_t>(Long());
  if (index >= choices) throw ArrowFailure("a union or an enum has a choice that its schema lacks");
  return index;
}

std::string_view AvroDecoder::Integer(const AvroNode& node, std::string& scratch) {
  const int64_t number = Long();
  if (node.encoding == Encoding::kInt && !std::in_range<int32_t>(number))
    throw ArrowFailure("an int has more than 32 bits");
  if (scratch.size() < sizeof(number)) scratch.resize(sizeof(number));
  Store(scratch.data(), number);
  return {scratch.data(), node.field.type.width};
}

void AvroDecoder::AppendChildren(const AvroNode& node, std::string& parent) {
  const size_t before = rest_.size();
  std::string scratch;
  for (const AvroNode& child : node.children) AppendChild(parent, child.field.type, Cell(child, scratch));
  if (rest_.size() == before && weightless_items_left_-- == 0) throw ArrowFailure("a block has too many empty values");
}

void AvroDecoder::AppendBranch(const AvroNode& node, std::string& parent) {
  const AvroNode& chosen = node.children[Index(node.children.size())];
  std::string scratch;
  for (const AvroNode& branch : node.children) {
    if (chosen.encoding != Encoding::kNull && branch.encoding != Encoding::kNull)
      AppendChild(parent, branch.field.type, &branch == &chosen ? Cell(branch, scratch) : std::nullopt);
  }
}

std::optional<std::string_view> AvroDecoder::Cell(const AvroNode& node, std::string& scratch) {
  const Type& type = node.field.type;
  switch (node.encoding) {
    case Encoding::kNull: return std::nullopt;
    case Encoding::kBoolean:
      if (!rest_.empty() && (rest_[0] & ~1) != 0) throw ArrowFailure("a boolean is neither 0 nor 1");
      return Take(1);
    case Encoding::kInt:
    case Encoding::kLong: return Integer(node, scratch);
    case Encoding::kFloat:
    case Encoding::kDouble: return Take(type.width);
    case Encoding::kBytes:
    case Encoding::kFixed: {
      const std::string_view bytes = node.encoding == Encoding::kFixed ? Take(node.size) : Bytes();
      if (type.id == TypeId::kDecimal) return DecimalCell(bytes, type.width, scratch);
      return type.id == TypeId::kInterval ? IntervalCell(bytes, scratch) : bytes;
    }
    case Encoding::kEnum: return node.symbols[Index(node.symbols.size())];
    case Encoding::kUnion: return Cell(node.children[Index(node.children.size())], scratch);
    case Encoding::kMixedUnion:
      scratch.clear();
      AppendBranch(node, scratch);
      return scratch.empty() ? std::nullopt : std::optional<std::string_view>(scratch);
    case Encoding::kRecord:
      scratch.clear();
      AppendChildren(node, scratch);
      return scratch;
    case Encoding::kItems: break;
  }
  scratch.clear();
  while (const uint64_t count = ItemCount()) {
    for (uint64_t item = 0; item < count; ++item) AppendChildren(node, scratch);
  }
  return scratch;
}

void AvroDecoder::Skip(const AvroNode& node) {
  switch (node.encoding) {
    case Encoding::kInt:
    case Encoding::kLong: Long(); break;
    case Encoding::kBytes: Bytes(); break;
    case Encoding::kFixed: Take(node.size); break;
    case Encoding::kUnion: Skip(node.children[Index(node.children.size())]); break;
    default: {
      std::string scratch;
      Cell(node, scratch);
    }
  }
}

}  // namespace tieout
