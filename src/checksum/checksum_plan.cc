#include "checksum/checksum_plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/message.h"
#include "base/text.h"

namespace tieout {
namespace {

std::optional<int> FixedPlaces(const Type& type) {
  if (type.id != TypeId::kDecimal) return 0;
  const bool is_fixed = type.precision > 0 && type.scale >= 0 && type.scale <= type.precision;
  return is_fixed ? std::optional(type.scale) : std::nullopt;
}

/// Returns whether the server's spelling of a column stands for the values that the diff reads from it.
bool IsReadAsDeclared(const Type& declared, const CellReader& reader) {
  const TypeId read = reader.value_type().id;
  const bool is_parsed_text = declared.id == TypeId::kText && (read == TypeId::kUuid || read == TypeId::kJson);
  return reader.zone.is_utc() && (read == declared.id || is_parsed_text);
}

/// Returns whether two servers give the same spelling only to values that are identical.
bool AreSpelledAlike(const Type& a, const Type& b, bool share_dialect) {
  const std::optional<Spelling> spelling = SpellingOf(a);
  if (!spelling || spelling != SpellingOf(b)) return false;
  // A float stands for its shortest digits, so the same bits in another width are another number.
  if (spelling == Spelling::kFloat) return a.width == b.width;
  if (spelling == Spelling::kNative) return share_dialect && a.Name() == b.Name();
  return spelling != Spelling::kText || a.id == b.id;
}

/// Returns whether tieout can spell what a reader gives as a server spells its type.
bool CanBeSpelledAs(const Type& on_server, const CellReader& reader) {
  const Type& read = reader.value_type();
  const auto is_number = [](const Type& type) { return type.is_numeric() || type.id == TypeId::kBoolean; };
  if (IsDateOrTimestamp(on_server)) return IsDateOrTimestamp(read);
  return (is_number(on_server) && is_number(read)) ||
         (reader.zone.is_utc() && AreSpelledAlike(on_server, read, /*share_dialect=*/false));
}

/// A decimal without fixed places may store one value with different numbers of zeros.
bool AreStoredAlike(const ChecksumColumn& a, const ChecksumColumn& b) {
  return a.type.Name() == b.type.Name() && a.places && !a.holds_uuids;
}

class ChecksumPlanner {
 public:
  ChecksumPlanner(const TablePair& tables, const Both<RemoteTable*>& servers)
      : tables_(tables), pairing_(tables.pairing), servers_(servers) {}

  /// Returns the plan, or sets `obstacle` to the column that rules it out.
  std::optional<ChecksumPlan> Make(size_t& obstacle) const {
    ChecksumPlan plan{.servers = servers_};
    const size_t keys = pairing_->identity_end();
    for (size_t pair = 0; pair < pairing_->compared_end; ++pair) {
      const std::optional<Both<ChecksumColumn>> columns = ColumnsOf(pair);
      if (!columns && pair < keys) {
        obstacle = pair;
        return std::nullopt;
      }
      (columns ? plan.hashed : plan.unhashed).push_back(pair);
      for (const Side side : kSides) {
        if (columns) plan.recipes[side].columns.push_back((*columns)[side]);
      }
    }
    // tieout must then hash a fetched key just as its server does, which it cannot promise for every float.
    const std::vector<ChecksumColumn>& columns = plan.recipes[kLeft].columns;
    for (size_t key = 0; key < keys && !plan.unhashed.empty(); ++key) {
      if (columns[key].spelling != Spelling::kFloat) continue;
      obstacle = key;
      return std::nullopt;
    }

    const bool has_integer_key = keys == 1 && std::ranges::all_of(plan.recipes, [](const ChecksumRecipe& recipe) {
                                   const TypeId type = recipe.columns[0].type.id;
                                   return type == TypeId::kInteger || type == TypeId::kUnsigned;
                                 });
    const bool has_twin = servers_[kLeft] != nullptr && servers_[kRight] != nullptr &&
                          servers_[kLeft]->ChecksumDialect() == servers_[kRight]->ChecksumDialect() &&
                          std::ranges::equal(columns, plan.recipes[kRight].columns, AreStoredAlike);
    for (ChecksumRecipe& recipe : plan.recipes) {
      recipe.has_twin = has_twin;
      recipe.keys = keys;
      recipe.has_integer_key = has_integer_key;
    }
    return plan;
  }

 private:
  int FieldOf(size_t pair, Side side) const { return pairing_->slots[side][pair].field; }
  const Type& DeclaredType(size_t pair, Side side) const {
    return tables_.sources[side]->fields()[static_cast<size_t>(FieldOf(pair, side))].apparent_type();
  }

  /// Returns whether equal spellings prove the cells identical. A key must also have one spelling for each value, so
  /// that all rows with that key get one hash.
  bool IsProvable(size_t pair, Side served) const {
    const ColumnPair& rules = pairing_->pairs[pair];
    const Type& type = rules.reader(served).value_type();
    if (pair < pairing_->identity_end() &&
        (rules.relaxations().relaxes_text() || type.id == TypeId::kJson || SpellingOf(type) == Spelling::kNative))
      return false;
    if (!IsReadAsDeclared(DeclaredType(pair, served), rules.reader(served))) return false;
    const Side other = Other(served);
    if (servers_[other] == nullptr) return !rules.both_untyped() && CanBeSpelledAs(type, rules.reader(other));
    return IsReadAsDeclared(DeclaredType(pair, other), rules.reader(other)) &&
           AreSpelledAlike(type, rules.reader(other).value_type(),
                           servers_[kLeft]->ChecksumDialect() == servers_[kRight]->ChecksumDialect());
  }

  std::optional<Both<ChecksumColumn>> ColumnsOf(size_t pair) const {
    const Side served = servers_[kLeft] != nullptr ? kLeft : kRight;
    if (!IsProvable(pair, served)) return std::nullopt;
    const ColumnPair& rules = pairing_->pairs[pair];
    Both<ChecksumColumn> columns;
    for (const Side side : kSides) {
      const bool is_served = servers_[side] != nullptr;
      const Type& type = DeclaredType(pair, is_served ? side : served);
      columns[side] = {.field = FieldOf(pair, side),
                       .spelling = SpellingOf(type).value_or(Spelling::kText),
                       .type = type,
                       .places = FixedPlaces(type),
                       .holds_uuids = type.id == TypeId::kText && rules.reader(side).value_type().id == TypeId::kUuid,
                       .distrusts_null = !is_served && pair < pairing_->identity_end() && rules.reads_empty_as_null() &&
                                         (type.id == TypeId::kText || type.id == TypeId::kBytes)};
    }
    if (columns[kLeft].places != columns[kRight].places) columns[kLeft].places = columns[kRight].places = std::nullopt;
    const auto can_hash = [&](Side side) {
      return servers_[side] == nullptr || servers_[side]->CanHash(columns[side]);
    };
    return std::ranges::all_of(kSides, can_hash) ? std::optional(columns) : std::nullopt;
  }

  TablePair tables_;
  const Pairing* pairing_;
  Both<RemoteTable*> servers_;
};

}  // namespace

ChecksumPlan ChecksumPlan::Make(const TablePair& tables, const Both<RowCondition>& filters, std::vector<Note>& notes) {
  Both<RemoteTable*> servers = {tables.sources[kLeft]->remote(), tables.sources[kRight]->remote()};
  const auto pass_over = [&](Side side, const std::string& reason) {
    notes.push_back(
        MakeNote("checksums_not_used", Message::Format("{}: fetched in full in spite of {}, because {}",
                                                       tables.sources[side]->name(), "checksums"_option, reason)));
    servers[side] = nullptr;
  };
  for (const Side side : kSides) {
    if (servers[side] == nullptr) continue;
    if (servers[side]->ChecksumDialect().empty()) {
      pass_over(side, "tieout knows no way to hash rows in this kind of database");
    } else if (!servers[side]->SelectsExactly(filters[side])) {
      pass_over(side,
                "the server cannot apply the whole filter; compare plain columns with constants, or write a SELECT");
    }
  }

  size_t obstacle = 0;
  ChecksumPlan plan;
  for (const Both<RemoteTable*>& tried : {servers, {servers[kLeft], nullptr}, {nullptr, servers[kRight]}}) {
    if (plan.has_server() || tried == Both<RemoteTable*>()) continue;
    plan = ChecksumPlanner(tables, tried).Make(obstacle).value_or(ChecksumPlan());
  }
  for (const Side side : kSides) {
    if (servers[side] == nullptr || plan.servers[side] != nullptr) continue;
    pass_over(side, fmt::format("rows are matched on \"{}\", which the server cannot hash as it is compared",
                                tables.pairing->name(obstacle)));
  }
  if (plan.unhashed.empty()) return plan;
  std::vector<std::string> names;
  names.reserve(plan.unhashed.size());
  for (const size_t pair : plan.unhashed) names.push_back(tables.pairing->name(pair));
  notes.push_back(
      MakeNote("columns_not_hashed",
               Message::Format("{}: fetched {} for every row, because a server cannot hash such values as they "
                               "are compared: {}",
                               "checksums"_option, Counted(names.size(), "column"), SomeOf(names))));
  return plan;
}

}  // namespace tieout
