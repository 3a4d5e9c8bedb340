#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>

#include "seeded.h"
#include "values/calendar.h"
#include "values/floats.h"

namespace tieout {
namespace {

Decimal Number(std::string_view text) { return Decimal::Parse(text).value(); }

std::string Canonical(const Decimal& number) {
  std::string bytes;
  number.AppendCanonical(bytes);
  return bytes;
}

TEST(Decimal, ComparesByValueAtAnyLength) {
  const std::string long_digits(60, '7');
  for (const auto& [a, b] : std::vector<std::pair<std::string, std::string>>{{"1.50", "15e-1"},
                                                                             {"-0.0", "0"},
                                                                             {long_digits + ".000", long_digits},
                                                                             {"1" + std::string(50, '0'), "1e50"}}) {
    EXPECT_TRUE(Number(a) == Number(b)) << a;
    EXPECT_EQ(Canonical(Number(a)), Canonical(Number(b))) << a;
  }
  const std::vector<std::string> rising = {
      "-inf",      "-" + long_digits,  "-1e-9999", "0",  "1e-9999", "9007199254740992", "9007199254740993",
      long_digits, long_digits + ".1", "inf",      "nan"};
  for (size_t i = 1; i < rising.size(); ++i) {
    EXPECT_TRUE(Number(rising[i - 1]) < Number(rising[i])) << rising[i];
    EXPECT_NE(Canonical(Number(rising[i - 1])), Canonical(Number(rising[i])));
  }
}

TEST(Decimal, RefusesWhatIsNoNumber) {
  for (const char* text : {"", ".", "-", "1e", "1e+", "1.2.3", "0x1F", " 1", "1 ", "1e10000", "1,000", "--1"}) {
    EXPECT_FALSE(Decimal::Parse(text).has_value()) << text;
  }
}

TEST(Decimal, ArithmeticCrossesTheSmallLimit) {
  const Decimal nines = Number(std::string(38, '9'));
  EXPECT_EQ((nines + nines).ToString(), "1" + std::string(37, '9') + "8");
  EXPECT_EQ((nines * nines - nines * nines).ToString(), "0");
  EXPECT_EQ(Decimal::Divide(nines * nines, nines, 1, Rounding::kHalfUp).ToString(), std::string(38, '9') + ".0");
  EXPECT_EQ(Number("-2.5").Rounded(0, Rounding::kHalfUp).ToString(), "-3");
  EXPECT_EQ(Number("-2.5").Rounded(0, Rounding::kHalfEven).ToString(), "-2");
  EXPECT_EQ(Number("-2.1").Rounded(0, Rounding::kFloor).ToString(), "-3");
}

TEST(Float, ShortestAgreesWithTheStandardLibrary) {
  Random random = Seeded(1);
  for (int i = 0; i < 200'000; ++i) {
    // Short decimals of every size take the quick way; arbitrary bits seldom do.
    const uint64_t digits = random() % static_cast<uint64_t>(PowerOfTen(1 + static_cast<int>(random() % 17)));
    const double value =
        i % 4 == 0 ? std::bit_cast<double>(random()) : Decimal(digits, -static_cast<int>(random() % 20)).ToDouble();
    if (!std::isfinite(value)) continue;
    std::array<char, 64> text{};
    const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
    ASSERT_EQ(Float{.value = value}.Shortest().ToString(), Number({text.data(), end}).ToString());
  }
}

TEST(Calendar, AgreesWithTheStandardLibrary) {
  for (int64_t days = -1'000'000; days < 4'000'000; days += 13) {
    const std::chrono::year_month_day expected{std::chrono::sys_days(std::chrono::days(days))};
    const CivilDate date = CivilDate::FromDays(days);
    ASSERT_EQ(date.year, static_cast<int>(expected.year())) << days;
    ASSERT_EQ(date.month, static_cast<unsigned>(expected.month())) << days;
    ASSERT_EQ(date.day, static_cast<unsigned>(expected.day())) << days;
    ASSERT_EQ(date.ToDays(), days);
  }
}

}  // namespace
}  // namespace tieout
