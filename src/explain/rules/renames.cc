#include "explain/rules/renames.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "explain/evidence/table_partners.h"
#include "explain/rules/proposal.h"

namespace tieout {
namespace {

/// Each left column is compared with each right one, which bounds their number. Looking for a rule costs much more.
constexpr size_t kMostUnpairedColumns = 200;
constexpr size_t kMostPairsWithRules = 256;
/// Most pairs of columns are unrelated, which shows in so few rows.
constexpr size_t kRowsGlanced = 16;

/// Returns whether two equal constant columns are likely to be one. Many unrelated columns are all 0, false or NULL.
bool IsTelling(const Both<Field>& fields, const ColumnPair& rules, const Column& left_cells) {
  const Value value = rules.reader(kLeft).Read(left_cells, 0);
  const Both<std::string> names = {AsciiLower(fields[kLeft].name), AsciiLower(fields[kRight].name)};
  return value.is_temporal() || value.bytes().size() > 1 || std::ranges::any_of(kSides, [&](Side side) {
           return names[side].find(names[Other(side)]) != std::string::npos;
         });
}

/// Returns how far two columns agree beyond chance, from 0 to 1 (Cohen's kappa). Chance is their agreement when one is
/// moved by a row. Constant columns agree just as well then, and get the lowest passing score at most.
double Agreement(const Round& round, const Both<Field>& fields, const Both<Column>& cells, bool tries_rules) {
  const size_t rows = cells[kLeft].rows;
  if (!tries_rules && rows > kRowsGlanced) {
    const RowList first = AllRowsBut({}, kRowsGlanced);
    if (CellPairs(round, fields, {cells[kLeft].Take(first), cells[kRight].Take(first)}).size() == kRowsGlanced)
      return 0;
  }
  const CellPairs changed(round, fields, cells);
  const Proposals rules = tries_rules ? ProposeRules(changed, false) : Proposals();
  // A column from which another can be worked out, as a currency from a country, is not that column.
  const bool has_rule = !rules.empty() && (rules[0].cause != "recoded" || !rules[0].loses_information);
  const size_t misses = changed.size() - (has_rule ? rules[0].absorbed.size() : 0);
  if (2 * misses >= rows) return 0;
  RowList moved = AllRowsBut({}, rows);
  std::ranges::rotate(moved, moved.begin() + 1);
  const CellPairs by_chance(round, fields, {cells[kLeft], cells[kRight].Take(moved)});
  const size_t chance_misses = by_chance.size() - (has_rule ? by_chance.Absorbed(rules[0].remedy).size() : 0);
  if (chance_misses == 0) return changed.size() == 0 && IsTelling(fields, changed.rules(), cells[kLeft]) ? 0.5 : 0;
  return 1 - static_cast<double>(misses) / static_cast<double>(chance_misses);
}

}  // namespace

std::vector<Both<std::string>> FindRenamedColumns(const Round& round) {
  Both<std::vector<int>> unpaired;
  for (const Side side : kSides) {
    for (const std::string& name : round.result().schema.one_sided[side]) {
      if (unpaired[side].size() < kMostUnpairedColumns)
        unpaired[side].push_back(*FindColumn(round.source(side).fields(), name));
    }
    if (unpaired[side].empty()) return {};
  }
  const Both<Batch> rows = SampleTablePartners(round, unpaired);
  if (rows[kLeft].rows < kLeastAbsorbed) return {};
  const auto field_of = [&](Side side, size_t place) {
    return round.source(side).fields()[static_cast<size_t>(unpaired[side][place])];
  };

  std::vector<Both<std::string>> renames;
  Both<std::set<size_t>> taken;
  for (const bool tries_rules : {false, true}) {
    const size_t open_pairs = (unpaired[kLeft].size() - renames.size()) * (unpaired[kRight].size() - renames.size());
    if (tries_rules && open_pairs > kMostPairsWithRules) break;
    std::multimap<double, Both<size_t>, std::greater<>> ranked;
    for (size_t left = 0; left < unpaired[kLeft].size(); ++left) {
      for (size_t right = 0; right < unpaired[kRight].size(); ++right) {
        if (taken[kLeft].contains(left) || taken[kRight].contains(right)) continue;
        round.context().CheckInterrupt();
        const double agreement = Agreement(round, {field_of(kLeft, left), field_of(kRight, right)},
                                           {rows[kLeft].columns[left], rows[kRight].columns[right]}, tries_rules);
        if (agreement >= 0.5) ranked.emplace(agreement, Both<size_t>{left, right});
      }
    }
    for (const auto& [agreement, places] : ranked) {
      if (taken[kLeft].contains(places[kLeft]) || taken[kRight].contains(places[kRight])) continue;
      for (const Side side : kSides) taken[side].insert(places[side]);
      renames.push_back({field_of(kLeft, places[kLeft]).name, field_of(kRight, places[kRight]).name});
    }
  }
  return renames;
}

}  // namespace tieout
