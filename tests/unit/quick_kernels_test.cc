// Each kernel that works on whole columns must agree with the code that reads one value at a time.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/quick_causes.h"
#include "connectors/formats/json/brackets.h"
#include "connectors/formats/json/flat_row.h"
#include "connectors/formats/json/row_parser.h"
#include "result/describer.h"
#include "seeded.h"
#include "values/calendar.h"

namespace tieout {
namespace {

constexpr size_t kRows = 3000;

template <typename T>
T OneOf(Random& random, const std::vector<T>& choices) {
  return choices[random() % choices.size()];
}

Field Untyped(Type inferred, int scale) {
  inferred.scale = scale;
  return {.name = "v", .type = Type::Of(TypeId::kText), .inferred = inferred};
}

/// Stores numbers or seconds in a field's type. Those that do not fit become NULL.
Column Stored(const Field& field, const std::vector<Decimal>& numbers) {
  const bool is_time = field.apparent_type().is_temporal();
  ColumnBuilder column(field.type.width);
  for (const Decimal& number : numbers) {
    std::string cell(field.type.width, '\0');
    const Value::Kind kind = field.type.id == TypeId::kDuration
                                 ? Value::Kind::kDuration
                                 : (is_time ? Value::Kind::kInstant : Value::Kind::kNumber);
    if (field.is_untyped()) cell = is_time ? PrintTimestamp(number) : number.ToString();
    field.is_untyped() || StoreCell(field.type, Value(kind, number), cell.data()) ? column.Append(cell)
                                                                                  : column.AppendNull();
  }
  return column.Finish();
}

Decimal DrawNumber(Random& random, bool is_time) {
  const int places = static_cast<int>(random() % 7);
  const auto digits =
      static_cast<int64_t>(random() % static_cast<uint64_t>(PowerOfTen(1 + static_cast<int>(random() % 11))));
  const Decimal number(random() % 4 == 0 ? -digits : digits, -places);
  return is_time && random() % 3 == 0 ? Decimal(digits % 40'000 * OneOf<int64_t>(random, {3600, kSecondsPerDay}))
                                      : number;
}

/// Changes a number in one of the ways that have a cause, or in one that comes close.
Decimal Changed(Random& random, const Decimal& number) {
  const auto rounding = OneOf<Rounding>(
      random, {Rounding::kHalfUp, Rounding::kHalfEven, Rounding::kFloor, Rounding::kCeiling, Rounding::kTowardZero});
  switch (random() % 7) {
    case 0:
    case 1: return number.Rounded(static_cast<int32_t>(random() % 5), rounding);
    case 2: return number.TimesPowerOfTen(static_cast<int32_t>(random() % 5) - 2);
    case 3: return -number;
    case 4: return number + Decimal(OneOf<int64_t>(random, {900, -7200, 50'400, 51'300, 86'400, 86'400 * 30}));
    case 5: return number + Decimal(OneOf<int64_t>(random, {1, -1, 5, -5}), -static_cast<int32_t>(random() % 14));
    default: return number;
  }
}

std::vector<Field> FieldsOf(bool is_time) {
  const auto typed = [](Type type) { return Field{.name = "v", .type = std::move(type)}; };
  if (is_time) {
    return {typed(Type::Temporal(TypeId::kTimestamp, 3)), typed(Type::Temporal(TypeId::kTimestamp, 9)),
            typed(Type::Temporal(TypeId::kDuration, 6)), typed(Type::Of(TypeId::kDate)),
            Untyped(Type::ForText("timestamp"), 6)};
  }
  return {typed(Type::Integer(32)),         typed(Type::FixedDecimal(12, 2)), typed(Type::FixedDecimal(18, 6)),
          typed(Type::FixedDecimal(38, 9)), typed(Type::Floating(8)),         typed(Type::Floating(4)),
          Untyped(Type::AnyNumber(), 0),    Untyped(Type::AnyNumber(), 4)};
}

/// Visits random columns in every pair of types.
void ForEachColumnPair(const std::function<void(ColumnPair&, const Both<Column>&)>& visit) {
  Random random = Seeded(1);
  for (const bool is_time : {false, true}) {
    for (const Field& left : FieldsOf(is_time)) {
      for (const Field& right : FieldsOf(is_time)) {
        Both<std::vector<Decimal>> numbers;
        for (size_t row = 0; row < kRows; ++row) {
          const Side side = OneOf<Side>(random, {kLeft, kRight});
          numbers[Other(side)].push_back(Changed(random, numbers[side].emplace_back(DrawNumber(random, is_time))));
        }
        SCOPED_TRACE(left.apparent_type().Name() + " against " + right.apparent_type().Name());
        ColumnPair pair({left, right}, {}, std::nullopt);
        visit(pair, {Stored(left, numbers[kLeft]), Stored(right, numbers[kRight])});
      }
    }
  }
}

Comparison::OfColumn Compared(const ColumnPair& pair, const Both<Column>& columns) {
  const Pairing pairing{.pairs = {pair}, .compared_end = 1, .slots = {}};
  return Comparison::Of(pairing, {Batch{kRows, {columns[kLeft]}}, Batch{kRows, {columns[kRight]}}}).columns[0];
}

TEST(QuickKernels, VerdictsAreThoseOfSingleValues) {
  ForEachColumnPair([](ColumnPair& pair, const Both<Column>& columns) {
    for (const auto& [number, time] : {std::pair("", ""), {"0.005", "5ms"}, {"1", "1d"}, {"90%", "2h"}}) {
      pair.relaxations().number = Tolerance::Parse(number);
      pair.relaxations().time = Tolerance::Parse(time);
      std::map<Verdict, RowList> rows;
      for (uint32_t row = 0; row < kRows; ++row)
        rows[pair.Judge(pair.reader(kLeft).Read(columns[kLeft], row), pair.reader(kRight).Read(columns[kRight], row))]
            .push_back(row);
      const Comparison::OfColumn outcome = Compared(pair, columns);
      ASSERT_EQ(outcome.changed, rows[Verdict::kChanged]) << number;
      ASSERT_EQ(outcome.tolerated, rows[Verdict::kTolerated].size()) << number;
    }
  });
}

TEST(QuickKernels, CausesAreThoseOfSingleValues) {
  const auto describe = [](const std::optional<Diagnosis>& found) {
    return found ? fmt::format("{} {} {} {}", NameOf(found->cause), found->amount, found->is_reversed,
                               found->gap ? found->gap->Normalized().ToString() : "")
                 : "";
  };
  std::map<Cause, size_t> quick_causes;
  ForEachColumnPair([&](const ColumnPair& pair, const Both<Column>& columns) {
    const Comparison::OfColumn outcome = Compared(pair, columns);
    for (const uint32_t row : outcome.conformed ? outcome.changed : RowList()) {
      std::optional<Diagnosis> quick;
      const auto take = [&](const Diagnosis& found, uint64_t /*cells*/) { ++quick_causes[quick.emplace(found).cause]; };
      if (!DiagnoseConformed(pair, {&columns[kLeft], &columns[kRight]}, *outcome.conformed, {row}, take).empty())
        continue;
      const Both<Value> values = {pair.reader(kLeft).Read(columns[kLeft], row),
                                  pair.reader(kRight).Read(columns[kRight], row)};
      ASSERT_EQ(describe(quick), describe(Diagnose(pair, values[kLeft], values[kRight])))
          << values[kLeft].ToString() << " " << values[kRight].ToString();
    }
  });
  for (const Cause cause : {Cause::kFloatNoise, Cause::kRounding, Cause::kTruncation, Cause::kSign, Cause::kScale,
                            Cause::kTimePrecision, Cause::kTimeShift})
    EXPECT_GT(quick_causes[cause], 0U) << NameOf(cause);
}

TEST(QuickKernels, AProfileOfAColumnIsThatOfItsValues) {
  ForEachColumnPair([](const ColumnPair& pair, const Both<Column>& columns) {
    const CellReader& reader = pair.reader(kLeft);
    Both<Describer> describers;
    describers[0].AddColumn(reader, columns[kLeft]);
    for (size_t row = 0; row < kRows; ++row) describers[1].Add(reader.Read(columns[kLeft], row));
    const auto summary_of = [&](const Describer& describer) {
      const Description all = describer.Finish(reader.value_type(), false);
      return std::tuple(all.count, all.nulls, all.distinct, all.min, all.max, all.mean, all.estimated,
                        all.quantiles.empty() ? "" : all.quantiles[3].value);
    };
    ASSERT_EQ(summary_of(describers[0]), summary_of(describers[1]));
  });
}

std::string Mangled(Random& random, std::string text, std::string_view alphabet) {
  for (size_t edits = random() % 3; edits > 0; --edits) {
    const size_t at = random() % (text.size() + 1);
    text.replace(at, random() % 2, random() % 2, alphabet[random() % alphabet.size()]);
  }
  return text;
}

TEST(QuickKernels, TextIsConformedToTheValueThatItIsReadAs) {
  using namespace std::string_view_literals;
  Random random = Seeded(2);
  const std::vector<std::string> usual = {"0",
                                          "-12",
                                          "7.50",
                                          "1234567890123456",
                                          "-0.000000001000",
                                          "0.30000000000000004",
                                          "True",
                                          "f",
                                          "FALSE",
                                          "1",
                                          "2024-02-29",
                                          "1969-12-31 23:59:59.999999",
                                          "2031-04-09T12:00:00.250000000Z",
                                          "0001-01-01 00:00:00+00:00"};
  ColumnBuilder builder(0);
  for (size_t row = 0; row < 10 * kRows; ++row)
    builder.Append(Mangled(random, OneOf(random, usual), "0012369.-:+e T\x11\xE9\0"sv));
  const Column cells = builder.Finish();
  for (const Type& type : {Type::Integer(32), Type::Integer(64), Type::FixedDecimal(18, 2), Type::FixedDecimal(38, 12),
                           Type::Floating(8), Type::Of(TypeId::kBoolean), Type::Of(TypeId::kDate),
                           Type::Temporal(TypeId::kTimestamp, 0), Type::Temporal(TypeId::kTimestamp, 9)}) {
    const CellReader reader{.stored = Type::Of(TypeId::kText), .read_as = type, .zone = {}};
    const Conformed conformed = ConformTo(type, reader, cells);
    for (size_t row = 0; row < cells.rows; ++row) {
      std::string expected(type.width, '\0');
      const bool fits = StoreCell(type, reader.Read(cells, row), expected.data());
      ASSERT_EQ(conformed.column.CellOrNull(row), fits ? std::optional(expected) : std::nullopt)
          << type.Name() << " " << cells.Cell(row);
    }
  }
}

TEST(QuickKernels, AFlatRowIsParsedAsSimdjsonParsesIt) {
  Random random = Seeded(3);
  RowParser parser;
  FlatRowParser flat;
  std::vector<Buffer> rows;
  size_t under_same_names = 0;
  for (size_t round = 0; round < 10 * kRows; ++round) {
    const Buffer row = rows.emplace_back(
        Buffer::CopyOf(Mangled(random, R"({"id":-10.25, "a long name" : "text","b":true,"c":null,"d":false,"e":0})",
                               "\"\\{}[],:.-+e0 \t\n!#]")));
    const size_t size = flat.Parse(row.view());
    if (size == 0) continue;
    under_same_names += static_cast<size_t>(flat.repeats_names());
    ASSERT_EQ(MeasureObject(row.view()), size) << row.view();
    const std::span<const JsonMember> expected = parser.Parse(row.view().substr(0, size));
    const auto parts = [](const JsonMember& member) {
      return std::tuple(member.name, member.kind, member.text, member.kind == JsonKind::kNumber ? member.places : 0);
    };
    ASSERT_TRUE(std::ranges::equal(flat.members(), expected, {}, parts, parts)) << row.view();
  }
  EXPECT_GT(under_same_names, kRows);
}

}  // namespace
}  // namespace tieout
