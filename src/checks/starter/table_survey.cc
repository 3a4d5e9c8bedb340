#include "checks/starter/table_survey.h"

#include <algorithm>
#include <map>

#include "advice/key_finder.h"
#include "advice/rename_hints.h"
#include "base/names.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/scheduler.h"
#include "checks/starter/suggestions.h"
#include "connectors/open.h"
#include "explain/explain.h"
#include "plan/inputs.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

/// Each table without a partner is held against each on the other side, which bounds their number.
constexpr size_t kMostTablesToPair = 200;

std::string LocationOf(const Datasource& source, const std::string& dataset, Context& context) {
  FolderListings folders;
  return source.Locate(dataset, folders, context);
}

/// Returns a source whose first rows can be read. Of a database's table, only the rows with the lowest keys are
/// fetched.
std::shared_ptr<Source> HeadOf(const Datasource& source, std::shared_ptr<Source> table, Context& context) {
  const std::optional<TableDeclaration> declared = table->Declaration();
  if (declared && !declared->relation.empty()) {
    std::vector<std::string> order;
    for (const int column : table->PrimaryKey()) order.push_back(std::to_string(column + 1));
    const std::string rows =
        fmt::format("* FROM {}{}{}", declared->relation, order.empty() ? "" : " ORDER BY ", Join(order));
    const std::string query = SqlDialect::OfDriver(declared->dialect).SelectFirst(kKeyGuessRows, rows);
    table = OpenSource(source.address + '#' + query, {}, context);
  }
  if (table->NeedsFetch()) table->Fetch({.columns = AllColumns(*table)});
  return table;
}

/// Holds hashes of a table's column names, and of the values in its first rows.
struct TableSketch {
  std::set<uint64_t> names;
  std::set<uint64_t> values;
};

TableSketch SketchOf(const Datasource& source, const std::string& dataset, Context& context) {
  TableSketch sketch;
  try {
    const std::shared_ptr<Source> head =
        HeadOf(source, OpenSource(LocationOf(source, dataset, context), {}, context), context);
    for (const Field& field : head->fields()) sketch.names.insert(HashBytes(LooseName(field.name), 0));
    for (const SourceBatch& batch : ReadHead(*head, AllColumns(*head), 512)) {
      for (size_t column = 0; column < batch.columns.size(); ++column) {
        const CellReader reader = CellReader::Alone(head->fields()[column], {});
        for (size_t row = 0; row < batch.rows; ++row) {
          const Value value = reader.Read(batch.columns[column], row);
          // Unrelated tables share their small whole numbers.
          const bool is_common = value.is_null() || (value.kind() <= Value::Kind::kNumber && value.number().Scaled(0) &&
                                                     value.number().Abs() < Decimal(100'000));
          std::string canonical;
          value.AppendCanonical(canonical);
          if (!is_common) sketch.values.insert(HashBytes(canonical, 0));
        }
      }
    }
  } catch (const Error&) {
    // A table that cannot be read pairs with none, and is listed as such.
    return {};
  }
  return sketch;
}

/// Returns the share of the larger set that both have. It is 0 for sets too small to tell.
double SharedPart(const std::set<uint64_t>& a, const std::set<uint64_t>& b) {
  const auto shared = std::ranges::count_if(a, [&](uint64_t item) { return b.contains(item); });
  return shared < 3 ? 0 : static_cast<double>(shared) / static_cast<double>(std::max(a.size(), b.size()));
}

void PairByContent(const Both<Datasource>& sources, Context& context, std::vector<TableSurvey>& surveys) {
  Both<std::vector<size_t>> lone;
  for (size_t i = 0; i < surveys.size(); ++i) {
    const Side side = surveys[i].datasets[kLeft].empty() ? kRight : kLeft;
    if (surveys[i].datasets[Other(side)].empty() && lone[side].size() < kMostTablesToPair) lone[side].push_back(i);
  }
  if (lone[kLeft].empty() || lone[kRight].empty()) return;
  std::map<size_t, TableSketch> sketches;
  for (const Side side : kSides) {
    for (const size_t i : lone[side]) sketches[i] = SketchOf(sources[side], surveys[i].datasets[side], context);
  }
  std::multimap<double, Both<size_t>, std::greater<>> ranked;
  for (const size_t left : lone[kLeft]) {
    for (const size_t right : lone[kRight]) {
      // Conversions change many values, so a third of them is enough. So are nearly all names.
      const double score = 3 * SharedPart(sketches[left].values, sketches[right].values) +
                           1.25 * SharedPart(sketches[left].names, sketches[right].names);
      if (score >= 1) ranked.emplace(score, Both<size_t>{left, right});
    }
  }
  for (const auto& [score, places] : ranked) {
    TableSurvey& left = surveys[places[kLeft]];
    if (!left.datasets[kRight].empty() || surveys[places[kRight]].datasets[kRight].empty()) continue;
    left.datasets[kRight].swap(surveys[places[kRight]].datasets[kRight]);
    left.is_paired_by_content = true;
  }
  std::erase_if(surveys, [](const TableSurvey& survey) { return survey.datasets == Both<std::string>(); });
}

/// Pairs the columns of two open tables, as a diff with that spec would.
struct PairedColumns {
  PairedColumns(const Both<std::shared_ptr<Source>>& tables, const DiffSpec& spec)
      : sources{tables[kLeft].get(), tables[kRight].get()},
        mapping(sources, spec.renames, spec.match_names),
        roles(mapping, spec, CheckedSpec(), {}) {}

  std::vector<std::string> OneSided(Side side) const {
    std::vector<std::string> names;
    for (const ColumnMapping::Entry& entry : mapping.entries()) {
      if (!entry.fields[Other(side)]) names.push_back(entry.name);
    }
    return names;
  }

  std::vector<std::string> NamesOfEntries(const std::vector<size_t>& entries) const {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const size_t entry : entries) names.push_back(mapping.entries()[entry].name);
    return names;
  }

  Both<Source*> sources;
  ColumnMapping mapping;
  ColumnRoles roles;
};

void FindDeclaredKey(const PairedColumns& columns, const Both<Datasource>& sources, TableSurvey& survey) {
  for (const bool primary : {true, false}) {
    for (const Side side : kSides) {
      Source& table = *columns.sources[side];
      for (const std::vector<int>& key :
           primary ? std::vector<std::vector<int>>{table.PrimaryKey()} : table.UniqueKeys()) {
        survey.key = columns.NamesOfEntries(EntriesOfKey(columns.roles, side, key));
        if (survey.key.empty()) continue;
        survey.about_key = fmt::format("{} key in {}", primary ? "the primary" : "a unique", sources[side].name);
        return;
      }
    }
  }
}

void SurveyOpenTables(const Both<Datasource>& sources, bool explains, Context& context, DiffSpec spec,
                      TableSurvey& survey) {
  Both<std::shared_ptr<Source>> heads;
  const auto paired_heads = [&] {
    for (const Side side : kSides) {
      if (!heads[side]) heads[side] = HeadOf(sources[side], spec.opened[side], context);
    }
    return PairedColumns(heads, spec);
  };
  if (const PairedColumns by_name(spec.opened, spec);
      !by_name.OneSided(kLeft).empty() && !by_name.OneSided(kRight).empty()) {
    const PairedColumns sampled = paired_heads();
    for (const RenameGuess& guess : GuessRenames(sampled.roles, sampled.sources)) {
      if (guess.shares_values) survey.renames.push_back({guess.names[kLeft], guess.names[kRight]});
    }
    spec.renames = survey.renames;
  }
  const PairedColumns columns(spec.opened, spec);
  FindDeclaredKey(columns, sources, survey);
  if (survey.key.empty()) {
    const PairedColumns sampled = paired_heads();
    const std::vector<std::string> guess = sampled.NamesOfEntries(GuessKey(sampled.roles, sampled.sources));
    // A file cannot declare its key. A table that declares none may have none.
    const bool trusts_guess = !guess.empty() && std::ranges::none_of(sources, &Datasource::is_database);
    if (trusts_guess) survey.key = guess;
    survey.about_key =
        trusts_guess ? "tells the first rows apart" : "no key, so whole rows are compared, with their copies";
    if (!trusts_guess && !guess.empty()) survey.about_key += fmt::format("; {} may be one", Join(guess));
  }
  Both<std::vector<std::string>> one_sided = {columns.OneSided(kLeft), columns.OneSided(kRight)};
  if (explains) {
    spec.key = survey.key;
    spec.explain = spec.is_from_suite = true;
    const DiffResult diff = RunAndExplain(spec, context, {});
    SuggestRules(diff, survey);
    one_sided = diff.explanation->remainder.schema.one_sided;
  }
  for (const Side side : kSides) SuggestIgnoring(one_sided[side], sources[side].name, survey);
}

}  // namespace

std::vector<TableSurvey> PairTables(const Both<Datasource>& sources, Context& context) {
  std::vector<TableSurvey> surveys;
  for (Both<std::string>& pair :
       PairNames({sources[kLeft].ListTables(context), sources[kRight].ListTables(context)}, /*loosely=*/true))
    surveys.push_back({.datasets = std::move(pair)});
  PairByContent(sources, context, surveys);
  return surveys;
}

void Survey(const Both<Datasource>& sources, bool explains, Context& context, TableSurvey& survey) {
  // An error may leave its context interrupted, and must not stop the other tables.
  const auto work = [&](Context& own) {
    DiffSpec spec;
    spec.match_names = true;
    for (const Side side : kSides) spec.sides[side].location = LocationOf(sources[side], survey.datasets[side], own);
    for (const Suggestion& given : survey.suggestions)
      spec.sides[given.setting.option.side.value_or(kLeft)].read.timezone = given.setting.value.text;
    spec = OpenTables(std::move(spec), own);
    for (const std::shared_ptr<Source>& table : spec.opened) {
      for (const Field& field : table->fields()) survey.columns.insert(LooseName(field.name));
    }
    // A zone cannot matter to a table whose times are on one side only, as in an audit column.
    survey.has_times = std::ranges::all_of(spec.opened, [](const std::shared_ptr<Source>& table) {
      return std::ranges::count(table->fields(), TypeId::kTimestamp,
                                [](const Field& field) { return field.apparent_type().id; }) > 0;
    });
    SurveyOpenTables(sources, explains, own, std::move(spec), survey);
  };
  RunJobs({{std::nullopt, work,
            [&](const std::string& reason) { survey.remarks.push_back("could not be read: " + MaskUrlsIn(reason)); }}},
          1, context);
}

void SpreadTimeZone(const Both<Datasource>& sources, Context& context, std::vector<TableSurvey>& surveys) {
  std::optional<Suggestion> zone = CommonestTimeZone(surveys);
  if (!zone) return;
  zone->cells = 0;
  const auto is_zone = [&](const Suggestion& other) { return other.setting.ShellText() == zone->setting.ShellText(); };
  for (TableSurvey& survey : surveys) {
    if (!survey.has_times || std::ranges::any_of(survey.suggestions, is_zone)) continue;
    TableSurvey again{
        .datasets = survey.datasets, .is_paired_by_content = survey.is_paired_by_content, .suggestions = {*zone}};
    Survey(sources, /*explains=*/true, context, again);
    if (again.remaining_rows && std::pair(again.remaining_rows, again.suggestions.size()) <=
                                    std::pair(survey.remaining_rows, survey.suggestions.size()))
      survey = std::move(again);
  }
}

}  // namespace tieout
