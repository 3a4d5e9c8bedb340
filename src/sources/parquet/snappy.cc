#include "sources/parquet/snappy.h"

#include <array>
#include <cstdint>
#include <cstring>

#include "base/buffer.h"

namespace tieout {
namespace {

// A block is its length as a varint, then elements. The low two bits of an element's tag say whether it is
// a literal (0), or a copy of earlier output whose distance takes 1, 2 or 4 more bytes.

constexpr size_t kShort = 16;

struct Element {
  /// For the quick loop; 0 where that does not apply.
  uint8_t length;
  uint8_t distance_high;
  uint16_t distance_mask;
};

constexpr std::array<Element, 256> kElements = [] {
  std::array<Element, 256> elements{};
  for (unsigned tag = 0; tag < 256; ++tag) {
    const auto length = static_cast<uint8_t>((tag >> 2) + 1);
    if (tag % 4 == 0 && length <= 60) elements[tag] = {length, 0, 0};
    if (tag % 4 == 1)
      elements[tag] = {static_cast<uint8_t>(4 + ((tag >> 2) & 7)), static_cast<uint8_t>(tag >> 5), 0xFF};
    if (tag % 4 == 2) elements[tag] = {length, 0, 0xFFFF};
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

/// Decodes one element of any kind, with every check. The caller has made sure of one byte of input.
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
    const size_t distance = operand + (size_t{kElements[tag].distance_high} << 8);
    if (distance == 0 || distance > static_cast<size_t>(out - out_begin)) return false;
    // A copy that overlaps itself repeats a pattern, of which each step doubles what there is.
    for (size_t done = 0; done < length; done = 2 * done + distance) {
      std::memcpy(out + done, out - distance, std::min(done + distance, length - done));
    }
  }
  out += length;
  return true;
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

  // Literals and copies alternate at random, so the usual element takes no branch on its kind. It may overrun
  // either end by less than the padding, which ends the loop and fails the last test.
  while (in < in_end && out < out_end) {
    const size_t tag = static_cast<uint8_t>(*in);
    const Element element = kElements[tag];
    const size_t kind = tag % 4;
    const size_t length = element.length;
    const size_t distance = (Load<uint16_t>(in + 1) & element.distance_mask) + (size_t{element.distance_high} << 8);
    const uintptr_t is_literal = -static_cast<uintptr_t>(kind == 0);
    const bool unusual = static_cast<int>(length == 0) | static_cast<int>((distance | is_literal) < length) |
                         static_cast<int>(distance > static_cast<size_t>(out - out_begin));
    if (unusual) [[unlikely]] {
      const char* careful_in = in;
      char* careful_out = out;
      if (!DecodeElement(careful_in, in_end, out_begin, careful_out, out_end)) return false;
      in = careful_in;
      out = careful_out;
      continue;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): written as a condition, it compiles to a branch.
    const char* from = reinterpret_cast<const char*>((reinterpret_cast<uintptr_t>(in + 1) & is_literal) |
                                                     (reinterpret_cast<uintptr_t>(out - distance) & ~is_literal));
    MoveShort(out, from);
    if (length > kShort) [[unlikely]] {
      for (size_t done = kShort; done < 64; done += kShort) MoveShort(out + done, from + done);
    }
    out += length;
    in += 1 + kind + (((tag >> 2) + 1) & is_literal);
  }
  return in == in_end && out == out_end;
}

}  // namespace tieout
