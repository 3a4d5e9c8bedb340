#include "checks/table_query.h"

#include <algorithm>

#include "base/error.h"
#include "base/quoting.h"
#include "base/text.h"
#include "connectors/open.h"
#include "values/cell_reader.h"

namespace tieout {
namespace {

uint64_t CountOf(const Value& value) {
  const std::optional<Int128> count = value.kind() == Value::Kind::kNumber ? value.number().Scaled(0) : std::nullopt;
  if (!count) Fail("the database gave {} for a count; check its driver", value.ToString());
  return static_cast<uint64_t>(*count);
}

}  // namespace

TableQuery::TableQuery(const CheckTable& table, Context& context)
    : table_(&table),
      context_(&context),
      database_(table.source->is_database() && table.allows_native_sql ? OpenDatabase(table.source->address, context)
                                                                       : nullptr) {}

std::string TableQuery::QuoteName(const std::string& name) const {
  return database_ ? database_->dialect().QuoteName(name) : QuotedColumn(name);
}

std::string TableQuery::Truncated(const std::string& time, const std::string& granularity) const {
  // The engine's own expressions are Spark SQL.
  return (database_ ? database_->dialect() : SqlDialect::kDatabricks).TruncateTime(time, granularity);
}

Aggregated TableQuery::Run(const std::vector<Formula>& measures, const std::vector<Formula>& groupings) const {
  return database_ ? RunInDatabase(measures, groupings)
                   : Aggregate(table_->Spec(*context_), groupings, measures, *context_);
}

Aggregated TableQuery::RunInDatabase(const std::vector<Formula>& measures,
                                     const std::vector<Formula>& groupings) const {
  std::vector<std::string> selected;
  std::vector<std::string> places;
  for (const Formula& grouping : groupings) {
    selected.push_back(fmt::format("{} AS tieout_{}", grouping.text, selected.size()));
    places.push_back(database_->dialect().groups_by_position ? std::to_string(selected.size()) : grouping.text);
  }
  for (const Formula& measure : measures)
    selected.push_back(fmt::format("{} AS tieout_{}", measure.text, selected.size()));
  const std::string& dataset = table_->dataset;
  const std::string relation =
      database_->Relation(IsQuery(dataset) ? dataset : database_->dialect().FoldTableName(dataset));
  std::string sql = fmt::format("{} FROM {}", Join(selected), relation);
  if (!table_->filter.empty()) sql += fmt::format(" WHERE {}\n", table_->filter);
  if (!groupings.empty()) sql += " GROUP BY " + Join(places);
  // Without a limit, a measure that is not an aggregate would fetch the whole table.
  sql = database_->dialect().SelectFirst(groupings.empty() ? 2 : kMostGroups + 1, sql);

  const std::string name = fmt::format("{} in {}", table_->title(), table_->source->name);
  std::unique_ptr<Source> source;
  try {
    source = database_->Open(sql);
    source->Fetch({.columns = AllColumns(*source)});
  } catch (const Error&) {
    // If the table itself cannot be opened, that error is more useful, because it suggests a similar name.
    if (!IsQuery(table_->dataset)) OpenSource(table_->Spec(*context_).location, {}, *context_);
    throw;
  }
  if (source->fields().size() != selected.size())
    Fail("{}: a measure or a dimension gives several columns; give one value each", name);
  if (source->EstimateRows() > kMostGroups) FailTooManyGroups(name);
  if (groupings.empty() && source->EstimateRows() != 1)
    Fail("{}: {} is no aggregate; write sum(…), max(…) or the like", name, measures[0].text);

  Aggregated result;
  for (const SourceBatch& batch : ReadHead(*source, AllColumns(*source), kMostGroups)) {
    for (size_t row = 0; row < batch.rows; ++row) {
      AggregateGroup& group = result.groups.emplace_back();
      for (size_t i = 0; i < batch.columns.size(); ++i) {
        CellReader reader = CellReader::Alone(source->fields()[i], {});
        // Text may be a timestamp: SQLite has no type for times, and MySQL gives a truncated time as text.
        if (reader.read_as.id == TypeId::kText) reader.read_as = Type::ForText("timestamp");
        (i < groupings.size() ? group.labels : group.values).push_back(reader.Read(batch.columns[i], row).Owned());
      }
    }
  }
  std::ranges::sort(result.groups, {}, &AggregateGroup::labels);
  result.notes = source->Finish();
  // Notes name the generated statement, so the name that the user knows the table by is put in its place.
  for (Note& note : result.notes) {
    if (note.message.starts_with(source->name())) note.message.replace(0, source->name().size(), name);
  }
  return result;
}

Counts Counts::Of(const CheckTable& table, const std::vector<std::string>& columns, Context& context) {
  const TableQuery query(table, context);
  std::vector<Formula> measures = {{"dataset", "count(*)"}};
  for (const std::string& column : columns)
    measures.push_back({"dimensions", fmt::format("count({})", query.QuoteName(column))});
  Aggregated found = query.Run(measures);
  const std::span values = found.groups.at(0).values;
  Counts counts{.rows = CountOf(values[0]), .filled = {}, .notes = std::move(found.notes)};
  std::ranges::transform(values.subspan(1), std::back_inserter(counts.filled), CountOf);
  return counts;
}

Both<Counts> Counts::OfBoth(const Task& task, const std::vector<std::string>& columns) {
  Both<Counts> counts;
  task.context->ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) {
    counts[side] = Of(side == kLeft ? task.target : task.reference, columns, *task.context);
  });
  std::ranges::move(counts[kRight].notes, std::back_inserter(counts[kLeft].notes));
  return counts;
}

}  // namespace tieout
