#include "connectors/formats/json/json_source.h"

#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/json/json_columns.h"
#include "connectors/formats/json/json_reader.h"
#include "connectors/formats/json/row_range.h"
#include "connectors/formats/text/type_inference.h"

namespace tieout {
namespace {

/// A split is small enough to still be in the cache when it is parsed.
constexpr size_t kSplitBytes = 256 << 10;
/// This is enough work to be worth starting a thread for.
constexpr size_t kRoundBytesPerThread = 1 << 20;
constexpr size_t kPartsPerThread = 128;

/// Returns a column's type. Returns nullopt if it holds only strings and nulls, since the type is then inferred from
/// the text.
std::optional<Type> TypeOf(const JsonColumn& column) {
  if (column.is_mixed() || column.Holds(JsonKind::kNested)) return Type::ForText("json");
  if (column.Holds(JsonKind::kBoolean)) return Type::ForText("boolean");
  if (!column.Holds(JsonKind::kNumber)) return std::nullopt;
  Type number = Type::AnyNumber();
  number.scale = column.places;
  return number;
}

/// Reads a JSON file. Even the last row may add a column or change a column's type, so opening validates the whole file
/// and notes where its rows are. A split is parsed again when it is read, so no copy on disk is needed.
class JsonSource final : public Source {
 public:
  JsonSource(std::shared_ptr<File> file, const ReadOptions& options, bool is_part, Context& context)
      : file_(std::move(file)), batch_rows_(context.tuning().batch_rows) {
    const RowRange range = FindRows(*file_, is_part && options.format.empty() ? "jsonl" : options.format, context);
    if (range.note) notes_.push_back(*range.note);
    wrapper_members_ = range.wrapper_members;
    const size_t split_bytes = context.tuning().split_size != 0 ? context.tuning().split_size : kSplitBytes;
    SurveyLines(range.bytes, split_bytes, context);
    const uint64_t surveyed = splits_.empty() ? range.bytes.begin : splits_.back().bytes.end;
    RowCutter cutter(*file_, {.begin = surveyed, .end = range.bytes.end}, split_bytes, !splits_.empty());
    while (SurveyRound(cutter, context)) {
    }
    const bool is_empty_array = rows_ == 0 && file_->Read(range.bytes.begin, 1).view() == "[";
    if (columns_.all().empty() && !is_empty_array) {
      Fail("{} has no columns to compare, since {}; check what wrote it", name(),
           rows_ == 0 ? "it holds no rows" : "every row in it is {}");
    }
    InferFields(options, context);
    if (!is_part && options.format.empty()) RefuseColumnsAsMembers();
  }

  const std::string& name() const override { return file_->name(); }
  const std::vector<Field>& fields() const override { return fields_; }
  std::vector<std::string> WrapperMembers() const override { return wrapper_members_; }
  size_t split_count() const override { return splits_.size(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::optional<uint32_t> RowsIn(size_t split) const override { return splits_[split].rows; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return ReadJsonSplit(*file_, splits_.at(request.split), columns_, request, batch_rows_);
  }

  std::vector<Note> Finish() override {
    file_->CheckUnchanged();
    return notes_;
  }

 private:
  /// Surveys the file on all threads for as long as each line is one valid row, as in JSON Lines. Anything else, errors
  /// included, is left to the cutter, which has to follow the brackets from one row to the next.
  void SurveyLines(ByteRange range, size_t split_bytes, Context& context) {
    struct Part {
      JsonColumns columns;
      JsonSplit split;
    };
    // The first round is one part, so that a file of another kind costs little.
    for (uint64_t begin = range.begin, count = 1; begin < range.end; count = kPartsPerThread * context.threads()) {
      std::vector<std::optional<Part>> parts(std::min(count, (range.end - begin - 1) / split_bytes + 1));
      context.ParallelFor(parts.size(), [&](size_t /*worker*/, size_t index) {
        const uint64_t first = begin + index * split_bytes;
        const std::optional<JsonBlock> block =
            CutLines(*file_, range, {.begin = first, .end = std::min(first + split_bytes, range.end)});
        try {
          Part part;
          if (!block || !block->IsUtf8()) return;
          part.columns.Survey(*block, /*is_utf8=*/true);
          if (!block->rows.empty()) part.split = JsonSplit::Of(*block, /*is_cut_by_line=*/true);
          parts[index] = std::move(part);
        } catch (const JsonFault&) {  // NOLINT(bugprone-empty-catch): the cutter will find the fault and describe it.
        }
      });
      for (const std::optional<Part>& part : parts) {
        if (!part) return;
        Add(part->columns, part->split, context);
      }
      begin += parts.size() * split_bytes;
    }
  }

  /// Cuts a few blocks on one thread, and then parses them on all threads. Returns false at the end of the file.
  bool SurveyRound(RowCutter& cutter, Context& context) {
    std::vector<JsonBlock> blocks;
    for (size_t bytes = 0; bytes < kRoundBytesPerThread * context.threads();) {
      std::optional<JsonBlock> block = cutter.Next();
      if (!block) break;
      bytes += blocks.emplace_back(std::move(*block)).bytes.size();
    }
    std::vector<JsonColumns> surveys(blocks.size());
    context.ParallelFor(blocks.size(), [&](size_t /*worker*/, size_t index) {
      try {
        surveys[index].Survey(blocks[index], blocks[index].IsUtf8());
      } catch (const JsonFault& fault) {
        blocks[index].fault = fault;
      }
    });
    for (size_t index = 0; index < blocks.size(); ++index) {
      const JsonBlock& block = blocks[index];
      Add(surveys[index], block.rows.empty() ? JsonSplit() : JsonSplit::Of(block, /*is_cut_by_line=*/false), context);
      if (block.fault) FailInJson(*file_, block.OffsetOf(block.fault->at()), block.fault->problem(), context);
    }
    return !blocks.empty();
  }

  void Add(const JsonColumns& survey, const JsonSplit& split, Context& context) {
    columns_.Merge(survey);
    if (columns_.all().size() > JsonColumns::kMost) {
      FailInJson(*file_, columns_.all()[JsonColumns::kMost].offset,
                 fmt::format("this member makes more than {} columns; if the names are data, put them in a nested "
                             "object or in rows of their own",
                             WithCommas(JsonColumns::kMost)),
                 context);
    }
    if (split.rows == 0) return;
    splits_.push_back(split);
    rows_ += split.rows;
    context.progress().AddRows(split.rows);
  }

  /// Refuses one object whose members are whole columns, as pandas writes a table by default.
  void RefuseColumnsAsMembers() {
    if (rows_ != 1 || fields_.size() < 2 || name().find(".jsonl") != std::string::npos) return;
    const auto is_nested = [](const JsonColumn& column) { return column.Holds(JsonKind::kNested); };
    if (!std::ranges::all_of(columns_.all(), is_nested)) return;
    const SourceBatch row = ReadHead(*this, AllColumns(*this), 1)[0];
    const auto all_begin = [&](std::string_view start) {
      return std::ranges::all_of(row.columns, [&](const Column& cells) { return cells.Cell(0).starts_with(start); });
    };
    if (!all_begin(R"({"0":)") && !all_begin("[")) return;
    Fail(
        R"({} is JSON by columns, with one member for each; write one object for each row, as pandas does with to_json(orient="records"), or pass {} jsonl if it is one row)",
        name(), "format"_option);
  }

  void InferFields(const ReadOptions& options, Context& context) {
    std::vector<int> of_strings;
    std::vector<std::string> mixed;
    for (const JsonColumn& column : columns_.all()) {
      const std::optional<Type> type = TypeOf(column);
      if (!type) of_strings.push_back(static_cast<int>(fields_.size()));
      if (column.is_mixed()) mixed.push_back('"' + column.name + '"');
      fields_.push_back({.name = column.name, .type = Type::Of(TypeId::kText), .inferred = type});
    }
    InferTypes(*this, of_strings, options, context, fields_);
    if (mixed.empty()) return;
    notes_.push_back(
        {"json_mixed_kinds", fmt::format("{}: read {} of mixed kinds as JSON, in which \"1\" differs from 1: {}",
                                         name(), Counted(mixed.size(), "column"), SomeOf(mixed))});
  }

  std::shared_ptr<File> file_;
  size_t batch_rows_;
  JsonColumns columns_;
  std::vector<JsonSplit> splits_;
  uint64_t rows_ = 0;
  std::vector<Field> fields_;
  std::vector<Note> notes_;
  std::vector<std::string> wrapper_members_;
};

}  // namespace

std::unique_ptr<Source> OpenJson(std::shared_ptr<File> file, const ReadOptions& options, bool is_part,
                                 Context& context) {
  return std::make_unique<JsonSource>(std::move(file), options, is_part, context);
}

}  // namespace tieout
