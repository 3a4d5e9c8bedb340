#include "connectors/formats/parquet/snappy.h"

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <gtest/gtest.h>

#include <string>

#include "base/buffer.h"
#include "seeded.h"

namespace tieout {
namespace {

// The oracle is the Snappy library, as Arrow calls it.
arrow::util::Codec& Library() {
  static const auto kCodec = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  return *kCodec;
}

const uint8_t* Bytes(const std::string& text) { return reinterpret_cast<const uint8_t*>(text.data()); }

std::string Compress(const std::string& plain) {
  std::string block(Library().MaxCompressedLen(std::ssize(plain), Bytes(plain)), '\0');
  block.resize(
      Library()
          .Compress(std::ssize(plain), Bytes(plain), std::ssize(block), reinterpret_cast<uint8_t*>(block.data()))
          .ValueOrDie());
  return block;
}

std::optional<std::string> Decompress(const std::string& block) {
  const Buffer padded = Buffer::CopyOf(block);
  const std::optional<size_t> length = SnappyLength(padded.view());
  const Buffer plain(length.value_or(0));
  if (!length || !SnappyDecompress(padded.view(), {plain.data(), plain.size()})) return std::nullopt;
  return std::string(plain.view());
}

/// Draws a mixture of noise, runs, and near and distant repeats, of all lengths.
std::string Draw(Random& random, size_t size) {
  std::string plain;
  while (plain.size() < size) {
    const size_t length = 1 + random() % (random() % 8 == 0 ? 400 : 20);
    const size_t distance = plain.empty() || random() % 3 == 0
                                ? 0
                                : 1 + random() % std::min<size_t>(plain.size(), random() % 2 == 0 ? 20 : 70'000);
    for (size_t i = 0; i < length; ++i)
      plain += distance == 0 ? static_cast<char>(random()) : plain[plain.size() - distance];
  }
  return plain;
}

TEST(Snappy, ReadsWhatTheLibraryWrites) {
  Random random = Seeded(1);
  for (int i = 0; i < 600; ++i) {
    const std::string plain = Draw(random, i % 50 == 1 ? 200'000 : 5 * i);
    ASSERT_EQ(Decompress(Compress(plain)), plain) << i;
  }
}

TEST(Snappy, ReadsDistancesOfFourBytes) {
  using namespace std::string_literals;
  EXPECT_EQ(Decompress("\x08\x0C"
                       "abcd"
                       "\x0F\x04\0\0\0"s),
            "abcdabcd");
}

TEST(Snappy, JudgesDamagedBlocksAsTheLibraryDoes) {
  Random random = Seeded(2);
  int refused = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::string plain = Draw(random, 1 + random() % 300);
    std::string block = Compress(plain);
    // The length prefix is left intact, so that the library has the room that it needs.
    block[2 + random() % (block.size() - 2)] = static_cast<char>(random());
    if (i % 5 == 0) block.pop_back();
    std::string expected(plain.size(), '\0');
    const bool is_valid = Library()
                              .Decompress(std::ssize(block), Bytes(block), std::ssize(expected),
                                          reinterpret_cast<uint8_t*>(expected.data()))
                              .ok();
    ASSERT_EQ(Decompress(block), is_valid ? std::optional(expected) : std::nullopt) << i;
    refused += static_cast<int>(!is_valid);
  }
  EXPECT_GT(refused, 4000);
}

}  // namespace
}  // namespace tieout
