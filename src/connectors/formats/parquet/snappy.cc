#include "connectors/formats/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/buffer.h"

namespace tieout {
namespace {

// A block is its length as a varint, then elements. The low two bits of an element's tag say whether it is
// a literal (0), or a copy of earlier output whose distance takes 1, 2 or 4 more bytes.

constexpr size_t kShort = 16;

/// The fast loop may read and write this many bytes for an element, whatever its length.
constexpr size_t kLongest = 64;
static_assert(kLongest <= Buffer::kPadding);

struct Element {
  uint32_t length;
  uint32_t distance_mask;
  uint32_t distance_high;
  /// The fast loop stops at a smaller distance. That excludes overlapping copies, and elements with longer operands.
  uint32_t least_distance;
};

constexpr std::array<Element, 256> kElements = [] {
  std::array<Element, 256> elements{};
  for (uint32_t tag = 0; tag < 256; ++tag) {
    const uint32_t length = tag % 4 == 1 ? 4 + ((tag >> 2) & 7) : (tag >> 2) + 1;
    elements[tag] = {length, 0, 0, UINT32_MAX};
    if (tag % 4 == 0 && length <= 60) elements[tag] = {length, 0, 0, 0};
    if (tag % 4 == 1) elements[tag] = {length, 0xFF, tag >> 5 << 8, length};
    if (tag % 4 == 2) elements[tag] = {length, 0xFFFF, 0, length};
  }
  return elements;
}();

std::optional<size_t> TakeLength(std::string_view& block) {
  size_t length = 0;
  for (int shift = 0; shift < 35 && !block.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(block[0]);
    block.remove_prefix(1);
    length |= size_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return length;
  }
  return std::nullopt;
}

void MoveShort(char* to, const char* from) { Store(to, Load<std::array<char, kShort>>(from)); }

/// Decodes one element of any kind, with every check. The caller guarantees at least one byte of input.
bool DecodeElement(const char*& in, const char* in_end, const char* out_begin, char*& out, const char* out_end) {
  const auto tag = static_cast<uint8_t>(*in++);
  const unsigned kind = tag % 4;
  size_t length = kind == 1 ? kElements[tag].length : (tag >> 2) + size_t{1};
  const size_t extra = kind == 0 ? (length > 60 ? length - 60 : 0) : size_t{1} << (kind - 1);
  if (extra > static_cast<size_t>(in_end - in)) return false;
  const size_t operand = Load<uint32_t>(in) & ((uint64_t{1} << (8 * extra)) - 1);
  in += extra;
  if (kind == 0 && extra > 0) length = operand + 1;
  if (length > static_cast<size_t>(out_end - out)) return false;
  if (kind == 0) {
    if (length > static_cast<size_t>(in_end - in)) return false;
    std::memcpy(out, in, length);
    in += length;
  } else {
    const size_t distance = operand + kElements[tag].distance_high;
    if (distance == 0 || distance > static_cast<size_t>(out - out_begin)) return false;
    // A copy that overlaps its own output repeats a pattern, and each step doubles the bytes available to copy.
    for (size_t done = 0; done < length; done = 2 * done + distance) {
      std::memcpy(out + done, out - distance, std::min(done + distance, length - done));
    }
  }
  out += length;
  return true;
}

/// This is the fast loop. It decodes the elements that begin in a window of input, up to the first unusual one, and
/// returns the offset that it reached. In a corrupt block, input and output may overrun by less than the padding.
size_t DecodeUsualElements(const char* in, size_t window, const uint8_t* sizes, size_t at, const char* out_begin,
                           char*& out_next, const char* out_end) {
  char* out = out_next;
  while (at < window && out < out_end) {
    const Element& element = kElements[static_cast<uint8_t>(in[at])];
    const size_t length = element.length;
    const size_t distance = (Load<uint16_t>(in + at + 1) & element.distance_mask) + element.distance_high;
    if (distance < element.least_distance || distance > static_cast<size_t>(out - out_begin)) [[unlikely]]
      break;
    // Literals and copies alternate at random, so this must not become a branch.
    const char* from = __builtin_expect_with_probability(distance == 0, 1, 0.5) ? in + at + 1 : out - distance;
    MoveShort(out, from);
    if (length > kShort) [[unlikely]] {
      for (size_t done = kShort; done < kLongest; done += kShort) MoveShort(out + done, from + done);
    }
    out += length;
    at += sizes[at];
  }
  out_next = out;
  return at;
}

}  // namespace

std::optional<size_t> SnappyLength(std::string_view block) {
  const std::optional<size_t> length = TakeLength(block);
  // No element yields more than 64 bytes from 3, so a larger claim is corrupt and must not be allocated.
  return length && *length <= 22 * block.size() ? length : std::nullopt;
}

bool SnappyDecompress(std::string_view block, std::span<char> into) {
  if (TakeLength(block) != into.size()) return false;
  const char* in = block.data();
  const char* const in_end = in + block.size();
  char* const out_begin = into.data();
  char* out = out_begin;
  char* const out_end = out + into.size();

  // Finding each element from the one before is the critical path. Working out, with vector code, the size that
  // an element would have at every byte of a window shortens that to one load and one addition.
  std::array<uint8_t, 1024> sizes;
  while (in < in_end && out < out_end) {
    const char* const base = in;
    const size_t window = std::min(sizes.size(), static_cast<size_t>(in_end - in));
    for (size_t at = 0; at < window; ++at) {
      const auto tag = static_cast<uint8_t>(base[at]);
      sizes[at] = static_cast<uint8_t>(tag % 4 == 0 ? (tag >> 2) + 2 : tag % 4 + 1);
    }
    while (in < base + window && out < out_end) {
      in = base +
           DecodeUsualElements(base, window, sizes.data(), static_cast<size_t>(in - base), out_begin, out, out_end);
      if (in < base + window && out < out_end && !DecodeElement(in, in_end, out_begin, out, out_end)) return false;
    }
  }
  return in == in_end && out == out_end;
}

}  // namespace tieout
