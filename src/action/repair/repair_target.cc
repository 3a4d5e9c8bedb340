#include "action/repair/repair_target.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/sql/client/database.h"

namespace tieout {
namespace {

Side FixedSide(const DiffSpec& spec) {
  return spec.sql_fixes.empty() ? kLeft : kSides.at(Choose("sql-fixes"_option, spec.sql_fixes, {"left", "right"}));
}

std::vector<std::string> DialectNames() {
  std::vector<std::string> names;
  for (const SqlDialect* dialect : SqlDialect::Known()) names.emplace_back(dialect->script->name);
  return names;
}

const SqlDialect* DialectNamed(const std::string& name) {
  return SqlDialect::Known()[Choose("sql-dialect"_option, name, DialectNames())];
}

std::string QuoteSafely(const SqlDialect& dialect, const std::string& name) {
  const auto is_in_name = [&](std::string_view mark) { return !mark.empty() && name.find(mark) != std::string::npos; };
  const bool has_control = std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == 0x7F; });
  if (name.empty() || has_control || MakeValidUtf8(name) != name ||
      std::ranges::any_of(dialect.script->variable_marks, is_in_name)) {
    Fail("{}: the name \"{}\" cannot be written safely for a {} client; rename it, or use a view", "sql"_option,
         MakeVisible(name), dialect.script->name);
  }
  return dialect.QuoteName(name);
}

std::string QuoteTable(const SqlDialect& dialect, std::string table) {
  if (dialect.has_bracket_quotes && table.ends_with(']')) table = ReplaceAll(ReplaceAll(table, '[', "\""), ']', "\"");
  std::vector<std::string> parts = SplitTableName(dialect.FoldTableName(table));
  for (std::string& part : parts) part = QuoteSafely(dialect, part);
  return Join(parts, ".");
}

}  // namespace

void RepairTarget::CheckOptions(const DiffSpec& spec) {
  const Side side = FixedSide(spec);
  if (!spec.sql_dialect.empty()) DialectNamed(spec.sql_dialect);
  if (!spec.mask.empty()) Fail("{} writes out values that {} must hide; drop one of them", "sql"_option, "mask"_option);
  if (spec.by_position)
    Fail("{} cannot name a row by its position; give {} in place of {}", "sql"_option, "key"_option,
         "by-position"_option);
  if (!spec.sides[side].set.empty()) {
    Fail("{} cannot undo {} to find what to store; convert the other side with {}, or fix that one with {} {}",
         "sql"_option, "set"_option.On(side), "set"_option.On(Other(side)), "sql-fixes"_option, NameOf(Other(side)));
  }
  if (spec.sides[kLeft].where != spec.sides[kRight].where) {
    Fail("{} does not go with {}, under which rows look added or removed that are not; filter both sides with {}",
         "sql"_option, "where"_option.On(spec.sides[kLeft].where.empty() ? kRight : kLeft), "where"_option);
  }
  if (spec.duplicates == "ignore") {
    Fail(
        "{} does not go with {} ignore, under which rows look added or removed that are not; drop it to fix repeated "
        "keys copy for copy",
        "sql"_option, "duplicates"_option);
  }
}

RepairTarget RepairTarget::Of(const DiffSpec& spec, const Both<Source*>& sources) {
  const Side side = FixedSide(spec);
  RepairTarget target{.side = side, .dialect = nullptr, .table = {}, .declaration = sources[side]->Declaration()};
  const SqlDialect* const own = target.declaration ? &SqlDialect::OfDriver(target.declaration->dialect) : nullptr;
  target.dialect = spec.sql_dialect.empty() ? own : DialectNamed(spec.sql_dialect);
  const bool lacks_dialect = target.dialect == nullptr || target.dialect->script == nullptr;
  const std::string table =
      spec.sql_table.empty() && target.declaration ? target.declaration->relation : spec.sql_table;
  if (lacks_dialect || table.empty()) {
    Message needed = table.empty() ? Message::Format("{} NAME", "sql-table"_option) : Message();
    if (lacks_dialect)
      needed += Message::Format("{}{} ({})", table.empty() ? " and " : "", "sql-dialect"_option, Join(DialectNames()));
    if (sources[Other(side)]->Declaration())
      needed += Message::Format(", or fix the other side with {} {}", "sql-fixes"_option, NameOf(Other(side)));
    Fail("{}: {} does not say which table to change; give {}", "sql"_option, sources[side]->name(), needed);
  }
  target.table = QuoteTable(*target.dialect, table);
  if (own != target.dialect) target.declaration.reset();
  return target;
}

std::string RepairTarget::QuoteColumn(const std::string& name) const {
  // A file's `price` is Snowflake's PRICE, as it would be without quotes.
  const bool is_folded = !declaration && std::ranges::all_of(name, IsWordCharacter) && name == AsciiLower(name);
  return QuoteSafely(*dialect, is_folded ? dialect->FoldTableName(name) : name);
}

}  // namespace tieout
