#include "measure/row_rules.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "advice/reading_notes.h"
#include "base/error.h"
#include "base/names.h"
#include "base/spilling_counter.h"
#include "base/text.h"
#include "base/top_k.h"
#include "plan/inputs.h"
#include "result/samples.h"
#include "source/empty_as_null.h"
#include "source/scan.h"

namespace tieout {
namespace {

int ColumnOf(const Source& source, std::string_view key, const std::string& name) {
  const std::optional<int> column = FindColumn(source.fields(), name);
  if (!column)
    Fail("{}: {} has no column \"{}\"; {}", key, source.name(), name, Suggest(name, NamesOf(source.fields())));
  return *column;
}

ColumnPair PairOf(const RowRule& rule, const Both<TransformedSource*>& sources, const Both<int>& columns) {
  const auto field = [&](Side side) { return sources[side]->fields()[static_cast<size_t>(columns[side])]; };
  ColumnPair pair({field(kLeft), field(kRight)}, {sources[kLeft]->scope().zone, sources[kRight]->scope().zone},
                  std::nullopt);
  pair.relaxations() = rule.relaxations;
  RefuseOpenDates(pair, rule.fields[pair.open_side().value_or(kLeft)], {sources[kLeft], sources[kRight]}, columns);
  return pair;
}

/// Collects the first rows that break a rule. Its constructor fetches the table.
class BreakingRows {
 public:
  BreakingRows(const RowRule& rule, TransformedSource& source, const std::vector<int>& fields, Context& context)
      : source_(&source), context_(&context), places_(context.threads(), Places(rule.samples)) {
    std::set<int> shown(fields.begin(), fields.end());
    for (const std::string& name : rule.mask) ColumnsFor(rule, "mask", name);
    for (const std::string& name : rule.passthrough)
      std::ranges::copy(ColumnsFor(rule, "passthrough", name), std::inserter(shown, shown.end()));
    // A Delta or Iceberg table, which knows its version before the fetch, is read where it lies.
    const bool is_copied = source.NeedsFetch() && source.Version().empty();
    if (rule.passthrough.empty())
      std::ranges::copy(is_copied ? source.PrimaryKey() : AllColumns(source), std::inserter(shown, shown.end()));
    columns_.assign(shown.begin(), shown.end());
    source.Fetch({.columns = columns_});
  }

  const std::vector<std::string>& skipped_rules() const { return skipped_rules_; }

  /// Calls `find` on each batch of `columns`, and records the rows that it returns. Returns how many rows were read.
  uint64_t Search(const std::vector<int>& columns, const std::function<RowList(const Batch&)>& find) {
    std::atomic<uint64_t> rows = 0;
    context_->RunStage("check rows", source_->split_count(), [&](size_t worker, size_t split) {
      ForEachBatch(*source_, {.split = split, .columns = columns}, *context_, [&](const SourceBatch& batch) {
        for (const uint32_t row : find(batch)) places_[worker].Add({split, batch.positions[row]});
        rows += batch.rows;
        context_->progress().AddRows(batch.rows);
      });
    });
    return rows;
  }

  std::vector<PrintedRow> Print() {
    std::vector<Slot> slots;
    for (const int column : columns_) {
      const Field& field = source_->fields()[static_cast<size_t>(column)];
      slots.push_back({.name = field.name,
                       .field = column,
                       .reader = CellReader::Alone(field, {}),
                       .masked = source_->IsMasked(column)});
    }
    for (const Places& local : std::span(places_).subspan(1)) places_[0].Merge(local);
    std::map<size_t, RowList> by_split;
    for (const auto& [split, position] : places_[0].Sorted()) by_split[split].push_back(position);
    std::vector<PrintedRow> rows;
    for (const auto& [split, positions] : by_split) {
      ForEachBatch(*source_, {.split = split, .columns = columns_, .positions = positions}, *context_,
                   [&](const Batch& batch) {
                     for (size_t row = 0; row < batch.rows; ++row)
                       rows.push_back(PrintRow(slots, batch, row, 0, slots.size()));
                   });
    }
    return rows;
  }

 private:
  std::vector<int> ColumnsFor(const RowRule& rule, std::string_view key, const std::string& name) {
    if (const std::optional<int> column = FindColumn(source_->fields(), name)) return {*column};
    std::vector<int> columns = AllColumns(*source_);
    std::erase_if(columns,
                  [&](int column) { return !FitsPattern(name, source_->fields()[static_cast<size_t>(column)].name); });
    if (!columns.empty()) return columns;
    const std::string& skipped = skipped_rules_.emplace_back(fmt::format("{}: {}", key, name));
    if (!rule.shared_rules.contains(skipped)) ColumnOf(*source_, key, name);
    return {};
  }

  std::vector<std::string> skipped_rules_;
  using Places = TopK<std::pair<size_t, uint32_t>>;

  TransformedSource* source_;
  Context* context_;
  std::vector<int> columns_;
  std::vector<Places> places_;
};

}  // namespace

RuleResult CheckMembership(const RowRule& rule, bool must_exist, Context& context) {
  const Both<std::unique_ptr<TransformedSource>> sources = {OpenOne(rule.tables[kLeft], rule.mask, context),
                                                            OpenOne(rule.tables[kRight], rule.mask, context, kRight)};
  const Both<int> columns = {ColumnOf(*sources[kLeft], "field", rule.fields[kLeft]),
                             ColumnOf(*sources[kRight], "compare_field", rule.fields[kRight])};
  const ColumnPair pair = PairOf(rule, {sources[kLeft].get(), sources[kRight].get()}, columns);
  BreakingRows examples(rule, *sources[kLeft], {columns[kLeft]}, context);
  sources[kRight]->Fetch({.columns = {columns[kRight]}});

  const auto field = [&](Side side) -> const Field& {
    return sources[side]->fields()[static_cast<size_t>(columns[side])];
  };
  const auto for_each_value = [&](Side side, const Column& cells, const auto& visit) {
    const bool skips_empty = MustReadEmptyAsNull(field(side), field(Other(side)));
    std::string key;
    for (uint32_t row = 0; row < cells.rows; ++row, key.clear()) {
      if (cells.IsNull(row) || (skips_empty && cells.Cell(row).empty())) continue;
      pair.AppendLikeness(Likeness::kRelaxed, side, cells, row, key);
      visit(row, key);
    }
  };
  SpillingCounter values(context);
  Both<std::atomic<uint64_t>> rows = {};
  for (const Side side : kSides) {
    ScanTable("count values", *sources[side], {columns[side]}, context, [&](size_t worker, const Batch& batch) {
      rows[side] += batch.rows;
      for_each_value(side, batch.columns[0],
                     [&](uint32_t /*row*/, const std::string& key) { ++values.At(worker, key)[side]; });
    });
  }

  RuleResult result{.rows = rows[kLeft], .reference_rows = rows[kRight], .examples = {}, .notes = {}};
  TopK<std::string> least(rule.samples);
  values.Drain([&](std::string_view key, const SpillingCounter::Counts& counts) {
    if (counts[kLeft] == 0 || (counts[kRight] > 0) == must_exist) return;
    result.breaking += counts[kLeft];
    least.Add(std::string(key));
  });
  if (const std::vector<std::string> wanted = least.Sorted(); !wanted.empty()) {
    examples.Search({columns[kLeft]}, [&](const Batch& batch) {
      RowList found;
      for_each_value(kLeft, batch.columns[0], [&](uint32_t row, const std::string& key) {
        if (std::ranges::binary_search(wanted, key)) found.push_back(row);
      });
      return found;
    });
    result.examples = examples.Print();
  }
  result.skipped_rules = examples.skipped_rules();
  for (const auto& source : sources) std::ranges::move(source->Finish(), std::back_inserter(result.notes));
  return result;
}

RuleResult CheckEqualFields(const RowRule& rule, Context& context) {
  const std::unique_ptr<TransformedSource> source = OpenOne(rule.tables[kLeft], rule.mask, context);
  const Both<int> columns = {ColumnOf(*source, "field", rule.fields[kLeft]),
                             ColumnOf(*source, "compare_field", rule.fields[kRight])};
  if (columns[kLeft] == columns[kRight])
    Fail("field and compare_field are both \"{}\", which could never differ; name two columns", rule.fields[kLeft]);
  const ColumnPair pair = PairOf(rule, {source.get(), source.get()}, columns);
  BreakingRows examples(rule, *source, {columns[kLeft], columns[kRight]}, context);
  std::atomic<uint64_t> breaking = 0;
  std::atomic<uint64_t> tolerated = 0;
  const uint64_t rows = examples.Search({columns[kLeft], columns[kRight]}, [&](const Batch& batch) {
    RowList unlike;
    pair.FindUnlike(batch.columns[kLeft], batch.columns[kRight], unlike);
    std::erase_if(unlike, [&](uint32_t row) {
      const Verdict verdict = pair.Judge(pair.reader(kLeft).Read(batch.columns[kLeft], row),
                                         pair.reader(kRight).Read(batch.columns[kRight], row));
      if (verdict == Verdict::kTolerated) ++tolerated;
      return verdict != Verdict::kChanged;
    });
    breaking += unlike.size();
    return unlike;
  });
  RuleResult result{.rows = rows,
                    .breaking = breaking,
                    .examples = examples.Print(),
                    .notes = source->Finish(),
                    .skipped_rules = examples.skipped_rules()};
  if (rule.relaxations.any())
    result.notes.push_back({"tolerated", fmt::format("{} equal only by the comparators", Counted(tolerated, "row"))});
  return result;
}

}  // namespace tieout
