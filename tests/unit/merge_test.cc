#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "result/describer.h"
#include "result/frequent_values.h"
#include "seeded.h"

namespace tieout {
namespace {

/// Distributes the items among `parts` statistics at random, and merges those in a random order and grouping.
template <typename Statistic, typename Item, typename Add>
Statistic MergeAtRandom(std::vector<Item> items, size_t parts, Random& random, const Add& add) {
  std::ranges::shuffle(items, random);
  std::vector<Statistic> statistics(parts);
  for (const Item& item : items) add(statistics[random() % parts], item);
  while (statistics.size() > 1) {
    std::ranges::shuffle(statistics, random);
    statistics.front().Merge(std::move(statistics.back()));
    statistics.pop_back();
  }
  return std::move(statistics[0]);
}

/// Draws numbers, of which one in five is 7.
std::vector<int> DrawNumbers(Random& random, size_t count, int distinct) {
  std::vector<int> numbers(count);
  for (int& number : numbers) number = random() % 5 == 0 ? 7 : static_cast<int>(random() % distinct) - distinct / 3;
  return numbers;
}

/// Prints the figures that must not depend on how the work is split, whether or not they are estimates.
std::string StableFigures(const Description& description) {
  std::string figures = fmt::format("{} {} {} {} {} {}", description.count, description.distinct, description.estimated,
                                    description.min.value(), description.max.value(), description.mean.value());
  for (const auto& quantile : description.quantiles)
    figures += fmt::format(" {} {} {}", quantile.low, quantile.value, quantile.high);
  for (const auto& bin : description.histogram) figures += fmt::format(" {} {}", bin.low, bin.count);
  for (size_t i = 0; !description.estimated && i < description.top.size(); ++i)
    figures += fmt::format(" {} {}", description.top[i].value, description.top[i].count);
  return figures;
}

TEST(Merge, AnySplitGivesOneDescriptionWithinItsBounds) {
  Random random = Seeded(1);
  const auto add = [](Describer& describer, int number) { describer.Add(Value::Number(Decimal(number))); };
  for (const int distinct : {3, 256, 512, 514, 900, 1'000'000}) {
    std::vector<int> numbers = DrawNumbers(random, 20'000, distinct);
    std::ranges::sort(numbers);
    std::map<int, uint64_t> counts;
    for (const int number : numbers) ++counts[number];
    const std::string unsplit =
        StableFigures(MergeAtRandom<Describer>(numbers, 1, random, add).Finish(Type::AnyNumber(), false));

    for (const size_t parts : {2, 7, 40}) {
      const Description merged = MergeAtRandom<Describer>(numbers, parts, random, add).Finish(Type::AnyNumber(), false);
      EXPECT_EQ(StableFigures(merged), unsplit);
      EXPECT_EQ(merged.estimated, counts.size() > 512);
      EXPECT_NEAR(merged.distinct, counts.size(), merged.estimated ? 0.065 * counts.size() : 0);
      ASSERT_FALSE(merged.top.empty());
      for (const Description::TopValue& top : merged.top) {
        EXPECT_LE(top.count, counts[std::stoi(top.value)]);
        EXPECT_GE(top.count + merged.top_error, counts[std::stoi(top.value)]);
      }
      for (const Description::Quantile& quantile : merged.quantiles) {
        const int exact = numbers[numbers.size() * quantile.percent / 100 - 1];
        EXPECT_LE(std::stod(quantile.low), exact);
        EXPECT_GE(std::stod(quantile.high), exact);
      }
    }
  }
}

TEST(Merge, AnySplitGivesTheSameCommonestTexts) {
  Random random = Seeded(2);
  Random ranks = Seeded(3);
  using Row = std::pair<uint64_t, std::string>;
  const auto add = [](FrequentValues& commonest, const Row& row) {
    commonest.Add(row.first, [&] { return row.second; });
  };
  for (const int distinct : {20, 100'000}) {
    std::vector<Row> rows;
    for (const int number : DrawNumbers(random, 30'000, distinct)) rows.emplace_back(ranks(), std::to_string(number));
    const auto sevens = static_cast<double>(std::ranges::count(rows, "7", &Row::second));
    const Frequent<std::string> unsplit = MergeAtRandom<FrequentValues>(rows, 1, random, add).Top(1).at(0);
    EXPECT_EQ(unsplit.what, "7");
    EXPECT_EQ(unsplit.estimated, distinct > 256);
    EXPECT_NEAR(unsplit.cells, sevens, unsplit.estimated ? sevens / 4 : 0);
    for (const size_t parts : {2, 9})
      EXPECT_EQ(MergeAtRandom<FrequentValues>(rows, parts, random, add).Top(1).at(0).cells, unsplit.cells);
  }
}

}  // namespace
}  // namespace tieout
