#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/error.h"
#include "expr/expression.h"
#include "expr/function_table.h"
#include "values/cell.h"

namespace tieout {
namespace {

/// Evaluates `text` on one row whose untyped column `x` holds `cell`. Returns the printed value or the error.
std::string Outcome(const std::string& text, std::string_view cell = "1", bool keeps_empty_text = false) {
  const ExpressionScope scope{.table = "t.csv",
                              .fields = {{"x", Type::Of(TypeId::kText), Type::AnyNumber(), false, !keeps_empty_text}},
                              .zone = {},
                              .now = 0,
                              .masked = {}};
  ColumnBuilder builder(0);
  builder.Append(cell);
  const Column column = builder.Finish();
  try {
    const Expression expression(Expression::Use::kValue, "--left-set", text, scope);
    const Column result = expression.Compute({.rows = 1, .columns = {&column}});
    return result.IsNull(0) ? "NULL" : PrintCell(expression.field().type, result.Cell(0));
  } catch (const Error& error) {
    return error.what();
  }
}

std::string Repeated(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

TEST(Expression, ErrorsNameFlagFileColumnAndValue) {
  EXPECT_EQ(Outcome("'日本' || 2 * x", "n/a"),
            "--left-set on t.csv, column \"x\": \"n/a\" is not a number; TRY_CAST(… AS number) makes it NULL\n"
            "  '日本' || 2 * x\n"
            "                ^");
}

TEST(Expression, DeepNestingIsRefused) {
  constexpr int kLevels = 20'000;
  for (const std::string& text :
       {Repeated("(", kLevels), Repeated("abs(", kLevels), Repeated("not ", kLevels), Repeated("- ", kLevels),
        Repeated("case when ", kLevels), Repeated("x + ", kLevels), "x" + Repeated("::int", kLevels)}) {
    EXPECT_NE(Outcome(text + " x").find("nested more than 200 deep"), std::string::npos) << text.substr(0, 20);
  }
  EXPECT_EQ(Outcome(Repeated("abs(", 190) + "x" + Repeated(")", 190)), "1");
}

TEST(Expression, WorkThatDoublesWithEachLevelIsRefused) {
  EXPECT_NE(Outcome(Repeated("nullif(", 60) + "x" + Repeated(", 2)", 60)).find("too large"), std::string::npos);
}

TEST(Expression, LongListsAreNotDeep) {
  EXPECT_EQ(Outcome(Repeated("x = 2 or ", 2000) + "x in (" + Repeated("3, ", 2000) + "1)"), "true");
}

TEST(Expression, UntypedQuotientsAreExactWhereTheyEnd) {
  EXPECT_EQ(Outcome("x / 100", "1234"), "12.34");
  EXPECT_EQ(Outcome("x / 0.008", "-1"), "-125");
  EXPECT_EQ(Outcome("x / 1152921504606846976 * 1152921504606846976 = x", "7"), "true");
  EXPECT_EQ(Outcome("x / 3", "2"), "0." + Repeated("6", 33) + "7");
  EXPECT_EQ(Outcome("x / 2 - 1", "-inf"), "-Infinity");
}

TEST(Expression, CellsThatOnlyLookUsualAreErrors) {
  for (const char* cell : {"-", ".", "1.2.3", "1-2", "--1"}) {
    EXPECT_NE(Outcome("x > 0", cell).find("is not a number"), std::string::npos) << cell;
  }
  for (const char* cell : {"2023-02-29", "2023-13-01", "20x3-01-01"}) {
    EXPECT_NE(Outcome("x > current_date", cell).find("is not a date"), std::string::npos) << cell;
  }
}

TEST(Expression, EmptyUntypedTextIsNullUnlessTheFileCanHoldIt) {
  EXPECT_EQ(Outcome("trim(x)", " "), "NULL");
  EXPECT_EQ(Outcome("trim(x)", " ", true), "");
}

// Under the sanitizers this also finds overflow and reads out of bounds.
TEST(Expression, AnyArgumentsGiveAValueOrAnErrorForTheUser) {
  const std::vector<std::string> operands = {"x",
                                             "null",
                                             "true",
                                             "0",
                                             "-1",
                                             "2",
                                             "2147483647",
                                             "-2147483648",
                                             "-9223372036854775808",
                                             "9223372036854775807",
                                             "0.0",
                                             "1.5",
                                             "99999999999999999999999999999999999999",
                                             "1e308",
                                             "double('nan')",
                                             "float('-inf')",
                                             "''",
                                             "'é%'",
                                             "'day'",
                                             "'yyyy E'",
                                             "x'80ff'",
                                             "date '2024-02-29'",
                                             "date '-5000000-01-01'",
                                             "timestamp '999999-12-31 23:59:59'",
                                             "timestamp_ntz '1900-01-01'",
                                             "time '12:00:00'",
                                             "interval 1 day",
                                             "interval -100000000 days",
                                             "interval 2147483647 months",
                                             "split('a b', ' ')"};
  const std::vector<std::string> cells = {"1", "0", "1e9999", "-1e-9999", "nan", "inf", "2024-01-01", "\xff"};
  std::vector<std::string> forms = {"{} + {}", "{} - {}", "{} * {}",   "{} / {}",        "{} & {}",
                                    "{} = {}", "{} < {}", "{} <=> {}", "{} in ({}, {})", "({})[{}]"};
  for (const char* type :
       {"boolean", "tinyint", "bigint", "float", "decimal(38, 9)", "number", "string", "date", "timestamp", "time"}) {
    forms.push_back(fmt::format("cast({{}} as {})", type));
  }
  for (const std::string& name : expr::FunctionNames()) {
    const expr::Function& function = *expr::FindFunction(name);
    for (size_t count = std::max<size_t>(function.least_arguments, 1);
         count <= std::min<size_t>(function.most_arguments, 3); ++count) {
      forms.push_back(name + "({}" + Repeated(", {}", static_cast<int>(count) - 1) + ")");
    }
  }
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure has to come again.
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  for (const std::string& form : forms) {
    for (int round = 0; round < 150; ++round) {
      const std::string text = fmt::format(fmt::runtime(form), pick(operands), pick(operands), pick(operands));
      ASSERT_NO_THROW(Outcome(text, pick(cells))) << text;
    }
  }
}

}  // namespace
}  // namespace tieout
