#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/error.h"
#include "source/transformed_source.h"
#include "values/cell.h"

namespace tieout {
namespace {

using Cell = std::optional<std::string>;
using Cells = std::vector<Cell>;

Cell Stored(const Type& type, const Cell& text) {
  if (!text || type.width == 0) return text;
  std::string cell(type.width, '\0');
  Ensure(StoreCell(type, *ParseAs(type, *text, TimeZone()), cell.data()), "test data fits its type");
  return cell;
}

/// A source of printed cells, in splits of a few rows with exact bounds. It records the requests that it gets.
class Table final : public Source {
 public:
  Table(std::vector<Field> fields, std::vector<Cells> columns, size_t split_rows = 2)
      : fields_(std::move(fields)), columns_(std::move(columns)), split_rows_(split_rows) {}

  const std::string& name() const override { return name_; }
  const std::vector<Field>& fields() const override { return fields_; }
  size_t split_count() const override { return (EstimateRows() + split_rows_ - 1) / split_rows_; }
  uint64_t EstimateRows() const override { return columns_[0].size(); }
  std::vector<Note> Finish() override { return {}; }
  bool IsColumnar() const override { return true; }
  std::string RawDialect() const override { return "table"; }
  std::optional<uint32_t> RowsIn(size_t split) const override {
    return std::min(split_rows_, EstimateRows() - split * split_rows_);
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    requests.push_back(request);
    auto reader = std::make_unique<OneBatch>();
    SourceBatch& batch = reader->batch.emplace();
    batch.positions.resize(*RowsIn(request.split));
    std::iota(batch.positions.begin(), batch.positions.end(), 0U);
    if (request.positions) batch.positions.assign(request.positions->begin(), request.positions->end());
    batch.rows = batch.positions.size();
    for (const int column : request.columns) {
      ColumnBuilder builder(fields_[column].type.width);
      for (const uint32_t position : batch.positions) {
        const Cell cell = Stored(fields_[column].type, columns_[column][request.split * split_rows_ + position]);
        cell ? builder.Append(*cell) : builder.AppendNull();
      }
      batch.columns.push_back(builder.Finish());
    }
    return reader;
  }

  ColumnBounds BoundsOf(ColumnOfSplit place) const override {
    const Type& type = fields_[place.column].type;
    const auto value = [&](const Cell& cell) { return ReadCell(type, *cell, TimeZone()); };
    ColumnBounds bounds{.least = {}, .greatest = {}, .may_hold_nulls = false, .may_hold_values = false};
    for (size_t row = 0; row < *RowsIn(place.split); ++row) {
      const Cell cell = Stored(type, columns_[place.column][place.split * split_rows_ + row]);
      (cell ? bounds.may_hold_values : bounds.may_hold_nulls) = true;
      if (cell && (!bounds.least || value(cell) < value(bounds.least))) bounds.least = cell;
      if (cell && (!bounds.greatest || value(cell) > value(bounds.greatest))) bounds.greatest = cell;
    }
    return bounds;
  }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit /*own*/, const Source& other,
                                               ColumnOfSplit /*theirs*/) const override {
    return dynamic_cast<const Table*>(&other) != nullptr ? std::optional(RowList()) : std::nullopt;
  }

  std::vector<ReadRequest> requests;

 private:
  struct OneBatch final : BatchReader {
    std::optional<SourceBatch> Next() override { return std::exchange(batch, std::nullopt); }
    std::optional<SourceBatch> batch;
  };

  std::string name_ = "table";
  std::vector<Field> fields_;
  std::vector<Cells> columns_;
  size_t split_rows_;
};

Cells ReadColumn(Source& source, int column) {
  Cells cells;
  for (size_t split = 0; split < source.split_count(); ++split) {
    const std::unique_ptr<BatchReader> reader = source.Read({.split = split, .columns = {column}});
    while (const std::optional<SourceBatch> batch = reader->Next()) {
      const Column& read = batch->columns.at(0);
      for (size_t row = 0; row < batch->rows; ++row) {
        cells.push_back(read.IsNull(row) ? Cell() : PrintCell(source.fields()[column].type, read.Cell(row)));
      }
    }
  }
  return cells;
}

RowTransform TransformOf(const std::string& filter,
                         const std::vector<std::pair<std::string, std::string>>& assignments = {}) {
  RowTransform transform;
  if (!filter.empty()) transform.filters.push_back({"--where", filter});
  for (const auto& [column, expression] : assignments)
    transform.assignments.push_back({"--left-set", column, expression});
  return transform;
}

class TransformedSourceTest : public testing::Test {
 protected:
  std::unique_ptr<TransformedSource> Transformed(RowTransform transform) {
    auto table = std::make_unique<Table>(
        std::vector<Field>{{"id", Type::Integer(32)}, {"name", Type::Of(TypeId::kText)}, {"cents", Type::Integer(64)}},
        std::vector<Cells>{{"1", "2", "3", "4", "5"}, {"a", "b", {}, "d", "e"}, {"100", "250", "0", {}, "999"}});
    requests_ = &table->requests;
    return ApplyTransform(std::move(table), std::move(transform));
  }

  const std::vector<ReadRequest>& requests() const { return *requests_; }

 private:
  const std::vector<ReadRequest>* requests_ = nullptr;
};

TEST_F(TransformedSourceTest, ReadingTwiceCountsOnce) {
  const auto source = Transformed(TransformOf("id % 2 = 0"));
  for (int pass = 0; pass < 2; ++pass) EXPECT_EQ(ReadColumn(*source, 1), (Cells{"b", "d"}));
  EXPECT_EQ(source->filtered_rows(), 3);
}

TEST_F(TransformedSourceTest, PositionsAreTheInnerOnesAndNeedNoFilter) {
  const auto source = Transformed(TransformOf("id % 2 = 0"));
  const RowList positions = source->Read({.split = 1, .columns = {1}})->Next()->positions;
  EXPECT_EQ(positions, RowList{1});
  EXPECT_EQ(requests().back().columns, (std::vector{1, 0}));
  EXPECT_EQ(source->Read({.split = 1, .columns = {1}, .positions = positions})->Next()->columns[0].Cell(0), "d");
  EXPECT_EQ(requests().back().columns, std::vector{1});
}

TEST_F(TransformedSourceTest, SplitsThatTheBoundsRuleOutAreCountedUnread) {
  const auto source = Transformed(TransformOf("id between 3 and 4.5 and name is not null"));
  EXPECT_EQ(ReadColumn(*source, 0), Cells{"4"});
  EXPECT_EQ(requests().size(), 1);
  EXPECT_EQ(source->filtered_rows(), 4);
}

TEST_F(TransformedSourceTest, AssignmentsSeeTheColumnsAsReadAndOnlyTheRowsThatStay) {
  const auto source = Transformed(TransformOf("cents <> 0", {{"CENTS", "1000 div cents"}, {"twice", "cents * 2"}}));
  EXPECT_EQ(NamesOf(source->fields()), (std::vector<std::string>{"id", "name", "cents", "twice"}));
  EXPECT_EQ(ReadColumn(*source, 2), (Cells{"10", "4", "1"}));
  EXPECT_EQ(ReadColumn(*source, 3), (Cells{"200", "500", "1998"}));
  EXPECT_EQ(requests().back().columns, std::vector{2});
}

TEST_F(TransformedSourceTest, OffersOnlyTheShortcutsThatStillHold) {
  const auto filtered = Transformed(TransformOf("id > 1"));
  EXPECT_EQ(filtered->RawDialect(), "table");
  EXPECT_FALSE(filtered->RowsIn(0));
  EXPECT_EQ(filtered->UnfilteredRowsIn(0), 2U);
  const auto assigned = Transformed(TransformOf("", {{"id", "id + 1"}}));
  EXPECT_EQ(assigned->RawDialect(), "");
  EXPECT_TRUE(assigned->RowsIn(0) == 2 && assigned->IsColumnar());
  const auto plain = Transformed({});
  EXPECT_TRUE(plain->PositionsStoredUnlike({0, 1}, *assigned, {0, 1}));
  EXPECT_FALSE(plain->PositionsStoredUnlike({0, 0}, *assigned, {0, 0}));
  EXPECT_TRUE(filtered->PositionsStoredUnlike({0, 1}, *plain, {0, 1}));
}

TEST_F(TransformedSourceTest, MasksWhatIsMadeFromAMaskedColumn) {
  RowTransform transform = TransformOf("", {{"a", "length(name)"}, {"b", "id"}, {"c", "int(name || 'secret')"}});
  transform.masked = {1};
  const auto source = Transformed(transform);
  EXPECT_TRUE(source->IsMasked(1) && source->IsMasked(3));
  EXPECT_FALSE(source->IsMasked(0) || source->IsMasked(4));
  try {
    ReadColumn(*source, 5);
    ADD_FAILURE() << "text was read as a number";
  } catch (const Error& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("--left-set on table, column \"name\": a masked value is"))
        << error.what();
  }
}

struct Domain {
  Field field;
  Cells cells;
  std::vector<std::string> constants;
};

std::vector<Domain> Domains() {
  const std::vector<std::string> numbers = {"0",
                                            "1",
                                            "-1",
                                            "1.5",
                                            "0.1",
                                            "1e-1",
                                            "-1.25",
                                            "'7'",
                                            "null",
                                            "4294967295",
                                            "9223372036854775807",
                                            "9007199254740992d",
                                            "1e30",
                                            "double('nan')",
                                            "-99999999999999999999"};
  const std::vector<std::string> times = {"'2021-03-28'",
                                          "date '2021-03-28'",
                                          "timestamp '2021-03-28 03:15:00'",
                                          "timestamp_ntz '2021-03-28 02:30:00'",
                                          "'1969-12-31 23:59:59.9995'",
                                          "null"};
  const Cells clocks = {
      "2021-03-28 00:00:00", "2021-03-28 02:30:00", "2021-03-28 03:00:00", "1969-12-31 23:59:59.999", {}};
  return {
      {{"i", Type::Integer(32)}, {"0", "1", "-1", "7", "2147483647", "-2147483648", {}}, numbers},
      {{"l", Type::Integer(64)}, {"1", "9007199254740993", "9223372036854775807", "-9223372036854775808", {}}, numbers},
      {{"u", Type::Integer(32, false)}, {"0", "1", "4294967295", {}}, numbers},
      {{"w", Type::Integer(64, false)}, {"0", "9223372036854775807", "18446744073709551615", {}}, numbers},
      {{"p", Type::FixedDecimal(9, 2)}, {"0.10", "1.50", "-1.25", "1.49", {}}, numbers},
      {{"q", Type::FixedDecimal(38, 2)}, {"0.10", "1.51", "-999999999999999999999999999999999999.99", {}}, numbers},
      {{"f", Type::Floating(4)}, {"0", "0.1", "1.5", "NaN", "-Infinity", {}}, numbers},
      {{"s", Type::Of(TypeId::kText)}, {"", "a", "ab", "é", {}}, {"''", "'a'", "'b'", "'é'", "null"}},
      {{"n", Type::Of(TypeId::kText), Type::AnyNumber()},
       {"0",
        "-0",
        "1.",
        "1.50",
        "-1.25",
        ".1",
        "007",
        "1e0",
        " 1",
        "0.0999999999999999",
        "999999999999999999",
        "nan",
        {}},
       numbers},
      {{"e", Type::Of(TypeId::kText), Type::Of(TypeId::kDate)},
       {"2021-03-28", "2021-3-29", "1969-12-31", "0000-01-01", {}},
       {"'2021-03-28'", "date '2021-03-29'", "'1970'"}},
      {{"b", Type::Of(TypeId::kBoolean)}, {"true", "false", {}}, {"true", "false", "null"}},
      {{"d", Type::Of(TypeId::kDate)}, {"2021-03-28", "2021-03-29", "1969-12-31", {}}, times},
      {{"t", Type::Temporal(TypeId::kTimestamp, 3)}, clocks, times},
      {{"z", Type::Temporal(TypeId::kTimestamp, 9, true)}, clocks, times},
  };
}

class Drawer {
 public:
  const auto& Pick(const auto& choices) { return choices[random_() % choices.size()]; }

  /// Draws a filter in which columns are written as `{name}`.
  std::string Filter(const std::vector<Domain>& domains, int depth) {
    static const std::vector<std::string> kTests = {"{0} = {1}",   "{0} <> {1}",        "{0} < {1}",
                                                    "{1} <= {0}",  "{0} > {1}",         "{0} <= {1}",
                                                    "{0} <=> {1}", "{0} in ({1}, {2})", "{0} between {1} and {2}",
                                                    "{0} is null"};
    static const std::vector<std::string> kJunctions = {"({}) and ({})", "({}) or ({})", "not ({})"};
    if (depth > 0)
      return fmt::format(fmt::runtime(Pick(kJunctions)), Filter(domains, depth - 1), Filter(domains, depth - 1));
    const Domain& domain = Pick(domains);
    return fmt::format(fmt::runtime(Pick(kTests)), "{" + domain.field.name + "}", Pick(domain.constants),
                       Pick(domain.constants));
  }

 private:
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a failure has to come again.
};

std::string WithColumnsIn(std::string_view filter, std::string_view opening) {
  std::string written;
  for (const char c : filter) written += c == '{' ? opening : (c == '}' ? ")" : std::string_view(&c, 1));
  return written;
}

// coalesce() hides a column from the typed loops and from the bounds, and so gives the answer the plain way.
TEST(FilterShortcuts, KeepTheRowsThatPlainEvaluationKeeps) {
  const std::vector<Domain> domains = Domains();
  Drawer drawer;
  std::vector<Field> fields = {{"row", Type::Integer(32)}};
  std::vector<Cells> columns(1);
  for (int row = 0; row < 40; ++row) columns[0].emplace_back(std::to_string(row));
  for (const Domain& domain : domains) {
    fields.push_back(domain.field);
    std::ranges::generate(columns.emplace_back(columns[0].size()), [&] { return drawer.Pick(domain.cells); });
  }
  size_t unread = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string filter = drawer.Filter(domains, round % 3);
    const auto kept = [&](std::string_view opening) {
      auto table = std::make_unique<Table>(fields, columns);
      const std::vector<ReadRequest>& requests = table->requests;
      RowTransform transform = TransformOf(WithColumnsIn(filter, opening));
      if (round % 2 == 1) transform.zone = TimeZone::Named("Europe/Berlin");
      const auto source = ApplyTransform(std::move(table), transform);
      Cells rows = ReadColumn(*source, 0);
      EXPECT_EQ(rows.size() + source->filtered_rows(), columns[0].size()) << filter;
      if (opening == "(") unread += source->split_count() - requests.size();
      return rows;
    };
    ASSERT_EQ(kept("("), kept("coalesce(")) << filter;
  }
  EXPECT_GT(unread, 5'000);
}

}  // namespace
}  // namespace tieout
