#include "sources/csv/simd_scan.h"

#include <array>
#include <map>
#include <span>
#include <utility>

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
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const hn::Full128<uint64_t> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~uint64_t{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

/// Finds the records of a run of words, given the line breaks that end them.
class RecordCutter {
 public:
  RecordCutter(const ScanInput& input, RecordIndex& index) : input_(&input), index_(&index) {}

  /// Notes a word's line breaks. Whether it has one is hard to predict, so the first is written either way.
  HWY_INLINE void AddWord(size_t base, uint64_t field_ends, uint64_t breaks) {
    do {
      breaks_[count_] = {
          .at = static_cast<uint32_t>(base + hwy::Num0BitsBelowLS1Bit_Nonzero64(breaks | uint64_t{1} << 63)),
          .separators_before =
              separators_ + static_cast<uint32_t>(hwy::PopCount(field_ends & (breaks ^ (breaks - 1))))};
      count_ += static_cast<size_t>(breaks != 0);
      breaks &= breaks - 1;
    } while (breaks != 0);
    separators_ += static_cast<uint32_t>(hwy::PopCount(field_ends));
  }

  bool full() const { return count_ >= kEnough; }
  uint32_t separators_in_open_record() const { return separators_ - separators_in_records_; }

  /// Returns whether the limit was reached.
  bool Cut() {
    for (const Break& line_break : std::span(breaks_).first(std::exchange(count_, 0))) {
      if (line_break.at < index_->next) continue;  // The LF of a CRLF.
      if (!index_->EndRecord(*input_, line_break.at, line_break.separators_before - separators_in_records_)) break;
      separators_in_records_ = line_break.separators_before;
      if (index_->next >= input_->limit) return true;
    }
    return false;
  }

 private:
  static constexpr size_t kEnough = 256;

  struct Break {
    uint32_t at;
    uint32_t separators_before;
  };

  const ScanInput* input_;
  RecordIndex* index_;
  size_t count_ = 0;
  uint32_t separators_ = 0;
  uint32_t separators_in_records_ = 0;
  std::array<Break, kEnough + 64> breaks_;
};

bool Scan(const ScanInput& input, RecordIndex& index) {
  const char* const bytes = input.bytes.data();
  const size_t size = input.bytes.size();
  const size_t limit = input.limit;
  const char separator = input.separator;
  uint64_t* const separator_bits = index.separator_bits.data();
  RecordCutter cutter(input, index);
  // Carried from the word before.
  uint64_t in_quotes = 0;
  uint64_t after_boundary = 1;
  uint64_t after_closing = 0;

  for (size_t base = 0; base < size; base += 64) {
    ByteMasks masks = Classify(bytes + base, separator);
    uint64_t boundaries = masks.separators | masks.line_breaks;
    if (size - base < 64) [[unlikely]] {
      const uint64_t present = (uint64_t{1} << (size - base)) - 1;
      masks = {.quotes = masks.quotes & present,
               .separators = masks.separators & present,
               .line_breaks = masks.line_breaks & present};
      boundaries |= ~present;
    }
    const uint64_t inside = RunningParity(masks.quotes) ^ in_quotes;
    const uint64_t closing = masks.quotes & ~inside;
    const uint64_t opens_within_field = masks.quotes & inside & ~((boundaries << 1) | after_boundary);
    const uint64_t follows_closing = ((closing << 1) | after_closing) & ~boundaries;
    if ((opens_within_field | follows_closing) != 0) [[unlikely]] {
      // Only the second of a doubled quote is both.
      if (opens_within_field != follows_closing) return false;
      index.simple_quotes = false;
    }
    in_quotes = static_cast<uint64_t>(static_cast<int64_t>(inside) >> 63);
    after_boundary = boundaries >> 63;
    after_closing = closing >> 63;

    separator_bits[base / 64] = masks.separators & ~inside;
    cutter.AddWord(base, masks.separators & ~inside, masks.line_breaks & ~inside);
    if ((cutter.full() || base + 64 >= limit) && cutter.Cut()) return true;
  }
  if (!cutter.Cut()) index.EndBytes(input, in_quotes != 0, cutter.separators_in_open_record());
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
