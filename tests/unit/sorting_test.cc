#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/external_sorter.h"
#include "seeded.h"
#include "values/sort_key.h"

namespace tieout {
namespace {

std::string DrawBytes(Random& random, size_t most) {
  std::string bytes(random() % (most + 1), '\0');
  for (char& byte : bytes) byte = std::string_view("\0\1a\xFF", 4)[random() % 4];
  return bytes;
}

Value DrawSortable(Random& random) {
  switch (random() % 8) {
    case 0: return {};
    case 1: return Value::Holding(Value::Kind::kText, DrawBytes(random, 3));
    case 2: return Value::Number(random() % 3 == 0 ? Decimal::NaN() : Decimal::Infinity(random() % 2 == 0));
    case 3: return Value::List(std::vector(random() % 3, DrawSortable(random)));
    default: return Value::Number(Decimal(static_cast<int>(random() % 241) - 120, static_cast<int>(random() % 5) - 2));
  }
}

TEST(SortKey, OrdersAsTheValuesDo) {
  Random random = Seeded(1);
  for (int trial = 0; trial < 50'000; ++trial) {
    const Value a = DrawSortable(random);
    const Value b = DrawSortable(random);
    std::string key_a;
    std::string key_b;
    AppendSortKey(a, key_a);
    AppendSortKey(b, key_b);
    ASSERT_EQ(key_a == key_b, a == b) << a.ToString() << " and " << b.ToString();
    ASSERT_EQ(key_a + '\xFF' < key_b, a < b) << a.ToString() << " and " << b.ToString();
  }
}

TEST(ExternalSorter, AgreesWithSortingInMemoryOverSeveralMerges) {
  Resources resources;
  resources.threads = 3;
  resources.tuning.spill = true;
  Context context(resources);
  ExternalSorter sorter(context);
  Random random = Seeded(2);
  std::vector<std::pair<std::string, std::string>> expected;
  for (int record = 0; record < 20'000; ++record) {
    const auto& [key, payload] =
        expected.emplace_back(DrawBytes(random, 6), DrawBytes(random, record % 2000 == 0 ? 100'000 : 5));
    sorter.Add(random() % context.threads(), key, payload);
  }
  std::ranges::sort(expected);
  std::vector<std::pair<std::string, std::string>> sorted;
  sorter.Drain([&](std::string_view key, std::string_view payload) { sorted.emplace_back(key, payload); });
  EXPECT_TRUE(sorted == expected);
  EXPECT_GT(context.spilled_bytes(), 0U);
}

}  // namespace
}  // namespace tieout
