#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "connectors/open.h"
#include "connectors/storage/arrow_status.h"
#include "tieout/tieout.h"
#include "values/cell.h"

namespace tieout {
namespace {

/// Returns ten rows, of which every third is NULL.
std::shared_ptr<arrow::RecordBatch> TenRows() {
  arrow::Int16Builder numbers;
  arrow::BooleanBuilder flags;
  arrow::StringBuilder words;
  for (int16_t row = 0; row < 10; ++row) {
    const bool is_null = row % 3 == 0;
    Check(is_null ? numbers.AppendNull() : numbers.Append(static_cast<int16_t>(-row)));
    Check(is_null ? flags.AppendNull() : flags.Append(row % 2 == 0));
    Check(is_null ? words.AppendNull() : words.Append("w" + std::to_string(row)));
  }
  const auto schema = arrow::schema({{"n", arrow::int16()}, {"flag", arrow::boolean()}, {"word", arrow::utf8()}});
  return arrow::RecordBatch::Make(schema, 10,
                                  {Unwrap(numbers.Finish()), Unwrap(flags.Finish()), Unwrap(words.Finish())});
}

std::vector<std::string> Printed(Source& source, int column) {
  std::vector<std::string> cells;
  const Type& type = source.fields()[static_cast<size_t>(column)].type;
  for (const SourceBatch& batch : ReadHead(source, {column}, 100)) {
    for (size_t row = 0; row < batch.rows; ++row)
      cells.push_back(batch.columns[0].IsNull(row) ? "NULL" : PrintCell(type, batch.columns[0].Cell(row)));
  }
  return cells;
}

ArrowArrayStream StreamOf(std::shared_ptr<arrow::RecordBatchReader> reader) {
  ArrowArrayStream stream = {};
  Check(arrow::ExportRecordBatchReader(std::move(reader), &stream));
  return stream;
}

Frame FrameOf(const arrow::RecordBatchVector& batches) {
  ArrowArrayStream stream = StreamOf(Unwrap(arrow::RecordBatchReader::Make(batches)));
  Frame frame = Frame::Hold(stream);
  EXPECT_EQ(stream.release, nullptr);
  return frame;
}

std::shared_ptr<arrow::Table> ArrowTableOf(const Frame& frame) {
  ArrowArrayStream stream = {};
  frame.Export(stream);
  return Unwrap(Unwrap(arrow::ImportRecordBatchReader(&stream))->ToTable());
}

TEST(Frame, ReadsSlicesInSplitsThatCrossThem) {
  const auto rows = TenRows();
  Resources resources;
  resources.tuning.split_size = 2;
  Context context(resources);
  const std::unique_ptr<Source> source = OpenFrame("frame", FrameOf({rows->Slice(7), rows->Slice(1, 1)}), context);
  EXPECT_EQ(source->split_count(), 2);
  EXPECT_EQ(Printed(*source, 0), (std::vector<std::string>{"-7", "-8", "NULL", "-1"}));
  EXPECT_EQ(Printed(*source, 1), (std::vector<std::string>{"false", "true", "NULL", "false"}));
  EXPECT_EQ(Printed(*source, 2), (std::vector<std::string>{"w7", "w8", "NULL", "w1"}));
}

class BreakingReader final : public arrow::RecordBatchReader {
 public:
  std::shared_ptr<arrow::Schema> schema() const override { return TenRows()->schema(); }
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = TenRows();
    return ++batches_ < 3 ? arrow::Status::OK() : arrow::Status::IOError("gone");
  }

 private:
  int batches_ = 0;
};

TEST(Frame, AFailureMidwayIsAnError) {
  ArrowArrayStream stream = StreamOf(std::make_shared<BreakingReader>());
  EXPECT_THROW(Frame::Hold(stream), Error);
  EXPECT_EQ(stream.release, nullptr);
}

TEST(Frame, CopiesNothing) {
  const auto rows = TenRows();
  const auto text_of = [](const arrow::ArrayData& words) { return words.buffers[2]->data(); };
  EXPECT_EQ(text_of(*ArrowTableOf(FrameOf({rows}))->column(2)->chunk(0)->data()), text_of(*rows->column_data(2)));
}

TEST(Library, GivesCountsAndTheDifferingRows) {
  const auto rows = TenRows();
  const Result result =
      Diff({.frame = FrameOf({rows})}, {.frame = FrameOf({rows->Slice(2)})}, {.key = {"word"}, .keep_rows = true});
  EXPECT_FALSE(result.equal());
  EXPECT_EQ(result.rows().equal, 8);
  EXPECT_EQ(result.rows().removed, 2);
  EXPECT_EQ(result.columns().at(0).name, "n");
  const std::shared_ptr<arrow::Table> differences = ArrowTableOf(result.differences());
  EXPECT_EQ(differences->num_rows(), 2);
  EXPECT_EQ(differences->ColumnNames(),
            (std::vector<std::string>{"status", "word", "changed", "n_left", "n_right", "flag_left", "flag_right"}));
}

TEST(Library, ThrowsWhatKindOfTroubleItIs) {
  const Table table{.frame = FrameOf({TenRows()})};
  EXPECT_THROW(Diff(table, table, {.key = {"wort"}}), OptionError);
  EXPECT_THROW(Diff(table, {}), OptionError);
  EXPECT_THROW(Diff(table, table).differences(), OptionError);
  EXPECT_THROW(table_diff({.frame = table.frame, .where = "n > 1"}, table), OptionError);
  Job job;
  EXPECT_THROW(RunSuite("no such suite.yaml", {}, job), SuiteError);
  job.Interrupt();
  EXPECT_THROW(Diff(table, table, {}, job), Interrupted);
}

TEST(Library, AnErrorHoldsNoPassword) {
  EXPECT_STREQ(Error("first\npostgresql://me:secret@db/shop: refused").what(),
               "first\npostgresql://me:***@db/shop: refused");
}

}  // namespace
}  // namespace tieout
