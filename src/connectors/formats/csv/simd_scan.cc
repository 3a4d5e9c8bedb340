#include "connectors/formats/csv/simd_scan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "connectors/formats/csv/simd_scan.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tieout::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each mask has one bit for each of 64 bytes.
struct ByteMasks {
  uint64_t quotes = 0;
  uint64_t separators = 0;
  uint64_t line_breaks = 0;
  uint64_t escapes = 0;
};

template <bool kHasEscapes>
HWY_INLINE ByteMasks Classify(const char* bytes, const CsvSyntax& syntax) {
  const hn::CappedTag<uint8_t, 64> tag;
  const auto bits_of = [&](auto mask) HWY_ATTR {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
  };
  ByteMasks masks;
  for (size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto chunk = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(bytes) + at);
    const auto is = [&](char c) HWY_ATTR { return hn::Eq(chunk, hn::Set(tag, static_cast<uint8_t>(c))); };
    masks.quotes |= bits_of(is(syntax.quote.value_or(0))) << at;
    masks.separators |= bits_of(is(syntax.separator)) << at;
    masks.line_breaks |= bits_of(hn::Or(is('\n'), is(syntax.return_ends_line ? '\r' : '\n'))) << at;
    if constexpr (kHasEscapes) masks.escapes |= bits_of(is(*syntax.escape)) << at;
  }
  if (!syntax.quote) masks.quotes = 0;
  return masks;
}

/// Returns a word in which each bit is the parity of the input's bits up to and including that one.
HWY_INLINE uint64_t RunningParity(uint64_t bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const hn::Full128<uint64_t> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~uint64_t{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

struct LineBreak {
  uint32_t at;
  uint32_t separators_before;
};

/// Scans the input in words of 64 bytes. The struct is small enough to live in registers.
template <bool kHasEscapes>
struct WordScanner {
  const char* bytes;
  CsvSyntax syntax;
  uint64_t* separator_bits;
  LineBreak* next_break;
  uint32_t separators = 0;
  bool simple_quotes = true;
  // These three carry the state over from the previous word.
  uint64_t in_quotes = 0;
  uint64_t after_boundary = 1;
  uint64_t after_closing = 0;
  uint64_t after_escape = 0;

  /// Clears the bits of the bytes that follow an escape.
  HWY_INLINE void DropEscaped(ByteMasks& masks) {
    uint64_t escaped = std::exchange(after_escape, 0);
    for (uint64_t rest = masks.escapes & ~escaped; rest != 0;) {
      const uint64_t first = rest & -rest;
      escaped |= 2 * first;
      after_escape = first >> 63;
      rest &= ~(first | 2 * first);
    }
    masks.quotes &= ~escaped;
    if (!syntax.escapes_outside_quotes()) return;
    masks.separators &= ~escaped;
    masks.line_breaks &= ~escaped;
  }

  /// Scans the word at `base`. `present` has a bit for each of its bytes that lies within the input. Returns false at a
  /// quote that only the scalar scanner can judge.
  HWY_INLINE bool Step(size_t base, uint64_t present) {
    ByteMasks masks = Classify<kHasEscapes>(bytes + base, syntax);
    if constexpr (kHasEscapes) DropEscaped(masks);
    const uint64_t quotes = masks.quotes & present;
    const uint64_t boundaries = masks.separators | masks.line_breaks | ~present;
    const uint64_t inside = RunningParity(quotes) ^ in_quotes;
    if (kHasEscapes && !syntax.escapes_in_quotes() && (masks.escapes & inside & present) != 0) return false;
    const uint64_t closing = quotes & ~inside;
    const uint64_t opens_within_field = quotes & inside & ~(2 * boundaries + after_boundary);
    const uint64_t follows_closing = (2 * closing + after_closing) & ~boundaries;
    if ((opens_within_field | follows_closing) != 0) [[unlikely]] {
      // Only the second quote of a doubled pair both opens within a field and follows a closing quote.
      if (opens_within_field != follows_closing) return false;
      simple_quotes = false;
    }
    in_quotes = static_cast<uint64_t>(static_cast<int64_t>(inside) >> 63);
    after_boundary = boundaries >> 63;
    after_closing = closing >> 63;

    const uint64_t field_ends = masks.separators & present & ~inside;
    separator_bits[base / 64] = field_ends;
    // Whether a word has a line break is hard to predict, so one entry is always written, and is kept only if it has.
    uint64_t breaks = masks.line_breaks & present & ~inside;
    do {
      next_break->at = static_cast<uint32_t>(base) + static_cast<uint32_t>(std::countr_zero(breaks));
      next_break->separators_before =
          separators + static_cast<uint32_t>(hwy::PopCount(field_ends & (breaks - 1) & ~breaks));
      next_break += static_cast<size_t>(breaks != 0);
      breaks &= breaks - 1;
    } while (breaks != 0);
    separators += static_cast<uint32_t>(hwy::PopCount(field_ends));
    return true;
  }
};

/// Ends a record at each line break. Returns whether the limit was reached.
HWY_NOINLINE bool CutRecords(const ScanInput& input, std::span<const LineBreak> breaks, uint32_t& separators_in_records,
                             RecordIndex& index) {
  for (const LineBreak& line_break : breaks) {
    if (line_break.at < index.next) continue;  // This is the LF of a CRLF.
    if (!index.EndRecord(input, line_break.at, line_break.separators_before - separators_in_records)) break;
    separators_in_records = line_break.separators_before;
    if (index.next >= input.limit) return true;
  }
  return false;
}

template <bool kHasEscapes>
bool ScanWords(const ScanInput& input, RecordIndex& index) {
  constexpr size_t kRunBytes = 8 << 10;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing it would cost more than scanning one record.
  std::array<LineBreak, kRunBytes + 1> breaks;
  WordScanner<kHasEscapes> words{.bytes = input.bytes.data(),
                                 .syntax = input.syntax,
                                 .separator_bits = index.separator_bits.data(),
                                 .next_break = breaks.data()};
  const size_t size = input.bytes.size();
  uint32_t separators_in_records = 0;
  for (size_t base = 0; base < size;) {
    if (size - base < 64) {
      if (!words.Step(std::exchange(base, size), (uint64_t{1} << (size % 64)) - 1)) return false;
    } else {
      // Past the limit, words are scanned one at a time, because each may end the last record.
      const size_t end = std::min({base + kRunBytes, size / 64 * 64, std::max(input.limit, base + 1)});
      for (; base < end; base += 64) {
        if (!words.Step(base, ~uint64_t{0})) return false;
      }
    }
    index.simple_quotes = words.simple_quotes;
    if (CutRecords(input, {breaks.data(), std::exchange(words.next_break, breaks.data())}, separators_in_records,
                   index))
      return true;
  }
  index.EndBytes(input, words.in_quotes != 0, words.separators - separators_in_records);
  return true;
}

bool Scan(const ScanInput& input, RecordIndex& index) {
  return input.syntax.escape ? ScanWords<true>(input, index) : ScanWords<false>(input, index);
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
  // The processor is asked only once, because a virtual machine is slow to answer.
  static const int64_t kSupported = hwy::SupportedTargets();
  std::vector<SimdKernel> kernels;
  // Highway gives better targets lower numbers.
  for (const auto& [target, scan] : scans) {
    if ((kSupported & target) != 0) kernels.push_back({AsciiLower(hwy::TargetName(target)), scan});
  }
  return kernels;
}

}  // namespace tieout
#endif
