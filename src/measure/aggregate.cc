#include "measure/aggregate.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/spilling_counter.h"
#include "base/text.h"
#include "base/unicode.h"
#include "measure/accumulator.h"
#include "plan/inputs.h"
#include "source/scan.h"

namespace tieout {
namespace {

using Part = AggregateExpression::Part;
using enum AggregateFunction;

struct Group {
  std::vector<Value> labels;
  std::vector<Accumulator> parts;
};
/// Groups are keyed by the canonical bytes of their labels.
using Groups = TextMap<Group>;

class Aggregation {
 public:
  Aggregation(const Table& table, const std::vector<Formula>& groupings, const std::vector<Formula>& measures,
              Context& context)
      : context_(&context),
        source_(OpenOne(table, {}, context)),
        scope_(source_->scope()),
        distinct_(context),
        groups_(context.threads()) {
    for (const Formula& grouping : groupings)
      groupings_.emplace_back(Expression::Use::kValue, grouping.option, grouping.text, scope_);
    measures_.reserve(measures.size());
    for (const Formula& measure : measures) {
      for (const Part& part : measures_.emplace_back(measure.option, measure.text, scope_).parts()) {
        parts_.push_back(&part);
        texts_.push_back(&measure);
      }
    }
  }

  Aggregated Run() {
    const std::vector<int> columns = ColumnsFor(std::vector(parts_.size(), true));
    source_->Fetch({.columns = columns});
    context_->RunStage("aggregate", source_->split_count(),
                       [&](size_t worker, size_t split) { AddSplit(worker, split); });
    Groups& all = groups_[0];
    if (groupings_.empty()) Find(all, "", {});
    for (const Groups& local : std::span(groups_).subspan(1)) {
      for (const auto& [key, group] : local) {
        Group& merged = Find(all, key, group.labels);
        for (size_t i = 0; i < parts_.size(); ++i) merged.parts[i].Merge(parts_[i]->function, group.parts[i]);
      }
    }
    distinct_.Drain([&](std::string_view key, const SpillingCounter::Counts& /*counts*/) {
      const auto [part, group_size] = Load<std::array<uint32_t, 2>>(key.data());
      all.find(key.substr(8, group_size))->second.parts[part].AddCount(1);
    });
    return {.groups = Finish(all), .notes = source_->Finish()};
  }

 private:
  std::vector<int> ColumnsFor(const std::vector<bool>& is_open) const {
    std::set<int> columns;
    for (const Expression& grouping : groupings_) columns.insert(grouping.columns().begin(), grouping.columns().end());
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::optional<Expression>& argument = parts_[i]->argument;
      if (is_open[i] && argument) columns.insert(argument->columns().begin(), argument->columns().end());
    }
    return {columns.begin(), columns.end()};
  }

  Group& Find(Groups& groups, std::string_view key, const std::vector<Value>& labels) const {
    if (const auto found = groups.find(key); found != groups.end()) return found->second;
    if (groups.size() >= kMostGroups) FailTooManyGroups(scope_.table);
    Group group{.labels = {}, .parts = std::vector<Accumulator>(parts_.size())};
    std::ranges::transform(labels, std::back_inserter(group.labels), &Value::Owned);
    return groups.emplace(key, std::move(group)).first->second;
  }

  /// Returns the count for a split if the source knows it without reading the split.
  std::optional<uint64_t> KnownCount(const Part& part, size_t split) const {
    const std::optional<uint32_t> rows = groupings_.empty() ? source_->RowsIn(split) : std::nullopt;
    if (!rows || part.function != kCount || (part.argument && !part.argument->is_copy())) return std::nullopt;
    if (!part.argument) return rows;
    const ColumnBounds bounds = source_->BoundsOf({.split = split, .column = part.argument->columns()[0]});
    if (!bounds.may_hold_nulls || !bounds.may_hold_values) return bounds.may_hold_nulls ? 0 : *rows;
    return bounds.nulls ? std::optional(*rows - *bounds.nulls) : std::nullopt;
  }

  void AddSplit(size_t worker, size_t split) {
    std::vector<bool> is_open(parts_.size(), true);
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::optional<uint64_t> count = KnownCount(*parts_[i], split);
      if (count) Find(groups_[worker], "", {}).parts[i].AddCount(*count);
      is_open[i] = !count;
    }
    if (groupings_.empty() && std::ranges::count(is_open, true) == 0) return;
    const std::vector<int> columns = ColumnsFor(is_open);
    ForEachBatch(*source_, {.split = split, .columns = columns}, *context_, [&](const Batch& batch) {
      ExpressionInput input{.rows = batch.rows, .columns = std::vector<const Column*>(scope_.fields.size())};
      for (size_t i = 0; i < columns.size(); ++i) input.columns[static_cast<size_t>(columns[i])] = &batch.columns[i];
      const std::vector<Groups::value_type*> group_of = GroupRows(groups_[worker], input);
      for (size_t i = 0; i < parts_.size(); ++i) {
        if (is_open[i]) AddPart(worker, i, input, group_of);
      }
      context_->progress().AddRows(batch.rows);
    });
  }

  std::vector<Groups::value_type*> GroupRows(Groups& groups, const ExpressionInput& input) const {
    std::vector<std::pair<Column, CellReader>> columns;
    columns.reserve(groupings_.size());
    for (const Expression& grouping : groupings_)
      columns.emplace_back(grouping.Compute(input), CellReader::Alone(grouping.field(), {}));
    std::vector<Groups::value_type*> group_of(input.rows);
    std::vector<Value> labels(columns.size());
    std::string key;
    for (size_t row = 0; row < input.rows; ++row, key.clear()) {
      for (size_t i = 0; i < columns.size(); ++i)
        (labels[i] = columns[i].second.Read(columns[i].first, row)).AppendCanonical(key);
      if (row > 0 && group_of[row - 1]->first == key) {
        group_of[row] = group_of[row - 1];
        continue;
      }
      Find(groups, key, labels);
      group_of[row] = &*groups.find(key);
    }
    return group_of;
  }

  void AddPart(size_t worker, size_t index, const ExpressionInput& input,
               const std::vector<Groups::value_type*>& group_of) {
    const auto& [function, argument] = *parts_[index];
    const Column cells = argument ? argument->Compute(input) : Column();
    CellReader reader = CellReader::Alone(argument ? argument->field() : Field(), scope_.zone);
    if (function != kMin && function != kMax && function != kCountDistinct && !reader.read_as.is_numeric())
      reader = {.stored = reader.stored, .read_as = Type::AnyNumber(), .zone = {}};
    std::string key;
    for (size_t row = 0; row < input.rows; ++row) {
      if (cells.IsNull(row)) continue;
      auto& [group_key, group] = *group_of[row];
      if (function == kCount) {
        group.parts[index].AddCount(1);
      } else if (function == kCountDistinct) {
        key.clear();
        AppendRaw(key, std::array{static_cast<uint32_t>(index), static_cast<uint32_t>(group_key.size())});
        reader.Read(cells, row).AppendCanonical(key += group_key);
        ++distinct_.At(worker, key)[0];
      } else if (!group.parts[index].Add(function, reader.Read(cells, row), cells.Cell(row))) {
        Fail("{} {} on {}: \"{}\" is not a number; leave such rows out with a filter, or use TRY_CAST(… AS double)",
             texts_[index]->option, texts_[index]->text, scope_.table, Clip(reader.Print(cells, row).value_or(""), 60));
      }
    }
  }

  std::vector<AggregateGroup> Finish(const Groups& groups) const {
    std::vector<AggregateGroup> finished;
    finished.reserve(groups.size());
    for (const auto& [key, group] : groups) finished.push_back({.labels = group.labels, .values = {}});
    size_t next_part = 0;
    for (const AggregateExpression& measure : measures_) {
      std::vector<Column> columns(measure.parts().size());
      ExpressionInput input{.rows = groups.size(), .columns = {}};
      for (Column& column : columns) {
        const auto& [function, argument] = *parts_[next_part];
        const bool keeps_cells = argument && (function == kMin || function == kMax);
        ColumnBuilder cells(keeps_cells ? argument->field().type.width : (function <= kCountDistinct ? 8 : 0));
        for (const auto& [key, group] : groups) cells.Append(group.parts[next_part].Finish(function));
        input.columns.push_back(&(column = cells.Finish()));
        ++next_part;
      }
      const Column values = measure.whole().Compute(input);
      const CellReader reader = CellReader::Alone(measure.whole().field(), scope_.zone);
      for (size_t row = 0; row < finished.size(); ++row)
        finished[row].values.push_back(reader.Read(values, row).Owned());
    }
    std::ranges::sort(finished, {}, &AggregateGroup::labels);
    return finished;
  }

  Context* context_;
  std::unique_ptr<TransformedSource> source_;
  ExpressionScope scope_;
  std::vector<Expression> groupings_;
  std::vector<AggregateExpression> measures_;
  /// These hold the parts of all measures, and the formula that each part comes from.
  std::vector<const Part*> parts_;
  std::vector<const Formula*> texts_;
  /// Tracks distinct values, keyed by part, group and value.
  SpillingCounter distinct_;
  /// Each worker has its own groups.
  std::vector<Groups> groups_;
};

}  // namespace

Aggregated Aggregate(const Table& table, const std::vector<Formula>& groupings, const std::vector<Formula>& measures,
                     Context& context) {
  return Aggregation(table, groupings, measures, context).Run();
}

void FailTooManyGroups(const std::string& table) {
  Fail("{} has more than {} groups, and each would be a result; use fewer or coarser dimensions, or a filter", table,
       WithCommas(kMostGroups));
}

}  // namespace tieout
