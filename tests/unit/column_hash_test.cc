#include "values/column_hash.h"

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

namespace tieout {
namespace {

std::vector<Hash128> HashesOf(const std::vector<std::string>& lines, uint64_t seed) {
  ColumnBuilder column(0);
  for (const std::string& line : lines) column.Append(line);
  std::vector<Hash128> hashes(lines.size());
  AddByteHashes(column.Finish(), seed, hashes);
  return hashes;
}

TEST(CellHashes, EveryByteAndTheLengthCount) {
  std::vector<std::string> lines;
  for (const size_t size : {0, 1, 7, 8, 9, 31, 32, 33, 64, 65, 200, 511, 512, 513}) {
    lines.emplace_back(size, 'a');
    lines.emplace_back(size + 1, '\0');
    for (size_t at = 0; at < size; ++at) lines.emplace_back(size, 'a')[at] = 'b';
  }
  std::set<uint64_t> mixed;
  for (const Hash128& hash : HashesOf(lines, 1)) mixed.insert(Mix(hash));
  EXPECT_EQ(mixed.size(), lines.size());
}

TEST(CellHashes, IgnoresNeighboursButNotTheSeed) {
  const std::string line(100, 'x');
  EXPECT_EQ(HashesOf({"a", line, "b"}, 1)[1], HashesOf({line, "cd"}, 1)[0]);
  EXPECT_NE(HashesOf({line}, 1)[0], HashesOf({line}, 2)[0]);
}

}  // namespace
}  // namespace tieout
