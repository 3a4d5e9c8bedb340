#include "sources/csv/simd_scan.h"

#include <map>

#include "base/text.h"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sources/csv/simd_scan.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tieout::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of 64 bytes.
struct ByteMasks {
  uint64_t quotes = 0;
  uint64_t separators = 0;
  uint64_t line_breaks = 0;
};

HWY_INLINE ByteMasks Classify(const char* bytes, char separator) {
  const hn::CappedTag<uint8_t, 64> tag;
  const auto bits_of = [&](auto mask) HWY_ATTR {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
  };
  ByteMasks masks;
  for (size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto chunk = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(bytes) + at);
    masks.quotes |= bits_of(hn::Eq(chunk, hn::Set(tag, '"'))) << at;
    masks.separators |= bits_of(hn::Eq(chunk, hn::Set(tag, static_cast<uint8_t>(separator)))) << at;
    masks.line_breaks |= bits_of(hn::Or(hn::Eq(chunk, hn::Set(tag, '\n')), hn::Eq(chunk, hn::Set(tag, '\r')))) << at;
  }
  return masks;
}

/// Each bit becomes the parity of the bits up to it.
HWY_INLINE uint64_t RunningParity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

bool Scan(const ScanInput& input, RecordIndex& index) {
  const size_t size = input.bytes.size();
  const char separator = input.separator;
  uint64_t* const separator_bits = index.separator_bits.data();
  // Carried from the word before.
  uint64_t in_quotes = 0;
  uint64_t after_boundary = 1;
  uint64_t after_closing = 0;
  uint32_t separators = 0;

  for (size_t base = 0; base < size; base += 64) {
    const uint64_t present = size - base >= 64 ? ~uint64_t{0} : (uint64_t{1} << (size - base)) - 1;
    const ByteMasks masks = Classify(input.bytes.data() + base, separator);
    const uint64_t quotes = masks.quotes & present;
    const uint64_t inside = RunningParity(quotes) ^ in_quotes;
    const uint64_t boundaries = masks.separators | masks.line_breaks;
    const uint64_t opening = quotes & inside;
    const uint64_t closing = quotes & ~inside;
    const uint64_t follows_closing = (closing << 1) | after_closing;
    const uint64_t follows_boundary = (boundaries << 1) | after_boundary;
    if (((opening & ~follows_boundary) | (follows_closing & ~boundaries & present)) != 0) [[unlikely]] {
      // Only a doubled quote may get here.
      if ((opening & ~follows_boundary) != (follows_closing & ~boundaries & present)) return false;
      index.simple_quotes = false;
    }
    in_quotes = static_cast<uint64_t>(static_cast<int64_t>(inside) >> 63);
    after_boundary = boundaries >> 63;
    after_closing = closing >> 63;

    uint64_t field_ends = masks.separators & ~inside & present;
    separator_bits[base / 64] = field_ends;
    for (uint64_t breaks = masks.line_breaks & ~inside & present; breaks != 0; breaks &= breaks - 1) {
      const size_t at = base + hwy::Num0BitsBelowLS1Bit_Nonzero64(breaks);
      if (at < index.next) continue;  // The LF of a CRLF.
      const uint64_t before = field_ends & (breaks ^ (breaks - 1));
      field_ends ^= before;
      if (!index.EndRecord(input, at, separators + static_cast<uint32_t>(hwy::PopCount(before)))) break;
      if (index.next >= input.limit) return true;
      separators = 0;
    }
    separators += static_cast<uint32_t>(hwy::PopCount(field_ends));
  }
  index.EndBytes(input, in_quotes != 0, separators);
  return true;
}

}  // namespace
}  // namespace tieout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tieout {

std::vector<SimdKernel> SupportedSimdKernels() {
  std::map<int64_t, SimdScan> scans;
#define TIEOUT_ADD_KERNEL(TARGET, NAMESPACE) scans[TARGET] = &NAMESPACE::Scan;
  HWY_VISIT_TARGETS(TIEOUT_ADD_KERNEL)
#undef TIEOUT_ADD_KERNEL
  std::vector<SimdKernel> kernels;
  // Highway gives better targets lower numbers.
  for (const auto& [target, scan] : scans) {
    if ((hwy::SupportedTargets() & target) != 0) kernels.push_back({AsciiLower(hwy::TargetName(target)), scan});
  }
  return kernels;
}

}  // namespace tieout
#endif
