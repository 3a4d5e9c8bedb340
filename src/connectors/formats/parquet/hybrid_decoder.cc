#include "connectors/formats/parquet/hybrid_decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/buffer.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

constexpr unsigned kMaxBitWidth = 32;

uint32_t Extract(const char* packed, size_t index, unsigned bit_width) {
  const size_t bit = index * bit_width;
  return static_cast<uint32_t>((Load<uint64_t>(packed + bit / 8) >> (bit % 8)) & ((uint64_t{1} << bit_width) - 1));
}

/// Eight values take a whole number of bytes, so within a group every shift is a constant.
template <typename T, unsigned BitWidth>
void UnpackGroups(const char* packed, size_t groups, T* into) {
  for (size_t group = 0; group < groups; ++group, packed += BitWidth, into += 8) {
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) into[i] = static_cast<T>(Extract(packed, i, BitWidth));
  }
}

template <typename T, unsigned... BitWidths>
constexpr auto Unpackers(std::integer_sequence<unsigned, BitWidths...> /*widths*/) {
  return std::array{&UnpackGroups<T, BitWidths>...};
}

template <typename T>
void Unpack(const char* packed, size_t first, size_t count, unsigned bit_width, T* into) {
  static constexpr auto kUnpackers = Unpackers<T>(std::make_integer_sequence<unsigned, 8 * sizeof(T) + 1>());
  size_t done = 0;
  for (; done < count && (first + done) % 8 != 0; ++done)
    into[done] = static_cast<T>(Extract(packed, first + done, bit_width));
  const size_t groups = (count - done) / 8;
  kUnpackers.at(bit_width)(packed + (first + done) / 8 * bit_width, groups, into + done);
  for (done += 8 * groups; done < count; ++done) into[done] = static_cast<T>(Extract(packed, first + done, bit_width));
}

[[noreturn]] void FailShort() { throw ArrowFailure("a page holds fewer values than its header says"); }

}  // namespace

HybridDecoder::HybridDecoder(std::string_view bytes, unsigned bit_width) : bytes_(bytes), bit_width_(bit_width) {
  if (bit_width > kMaxBitWidth) throw ArrowFailure("a page has dictionary codes of more than 32 bits");
}

void HybridDecoder::StartRun() {
  uint64_t header = 0;
  for (int shift = 0;; shift += 7) {
    if (bytes_.empty() || shift > 28) FailShort();
    const auto byte = static_cast<uint8_t>(bytes_[0]);
    bytes_.remove_prefix(1);
    header |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  if (header % 2 == 1) {
    // Some writers leave out the padding of the last group.
    const size_t size = std::min<size_t>(header / 2 * bit_width_, bytes_.size());
    left_in_run_ = bit_width_ == 0 ? header / 2 * 8 : size * 8 / bit_width_;
    packed_ = bytes_.data();
    packed_index_ = 0;
    bytes_.remove_prefix(size);
    return;
  }
  const size_t size = (bit_width_ + 7) / 8;
  if (bytes_.size() < size) FailShort();
  left_in_run_ = header / 2;
  packed_ = nullptr;
  repeated_ = Extract(bytes_.data(), 0, static_cast<unsigned>(8 * size));
  if (uint64_t{repeated_} >> bit_width_ != 0) throw ArrowFailure("a page repeats a level or code that is out of range");
  bytes_.remove_prefix(size);
}

template <typename T>
void HybridDecoder::Read(size_t count, T* into) {
  while (count > 0) {
    if (left_in_run_ == 0) StartRun();
    const size_t taken = std::min(count, left_in_run_);
    if (packed_ != nullptr) {
      Unpack(packed_, packed_index_, taken, bit_width_, into);
    } else {
      std::fill_n(into, taken, static_cast<T>(repeated_));
    }
    packed_index_ += taken;
    left_in_run_ -= taken;
    count -= taken;
    into += taken;
  }
}

template void HybridDecoder::Read(size_t, uint8_t*);
template void HybridDecoder::Read(size_t, uint32_t*);

void HybridDecoder::Skip(size_t count) {
  while (count > left_in_run_) {
    count -= left_in_run_;
    StartRun();
  }
  packed_index_ += count;
  left_in_run_ -= count;
}

bool HybridDecoder::Repeats(uint32_t value, size_t count) {
  if (count > 0 && left_in_run_ == 0) StartRun();
  return packed_ == nullptr && repeated_ == value && left_in_run_ >= count;
}

}  // namespace tieout
