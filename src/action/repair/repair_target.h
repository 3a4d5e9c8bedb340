#pragma once

#include <string>
#include <string_view>

#include "connectors/sql/client/sql_dialect.h"
#include "plan/diff_spec.h"
#include "source/source.h"

namespace tieout {

/// Describes the table that a repair script changes.
struct RepairTarget {
  Side side = kLeft;
  const SqlDialect* dialect = nullptr;
  /// This is the table's quoted name.
  std::string table;
  /// This is set if the side was read from a database of the script's dialect.
  std::optional<TableDeclaration> declaration;

  /// Throws if the options allow no sound script. It opens no table.
  static void CheckOptions(const DiffSpec& spec);
  /// Takes what the options leave open from the tables, which must not have been fetched.
  static RepairTarget Of(const DiffSpec& spec, const Both<Source*>& sources);

  const ScriptSyntax& syntax() const { return *dialect->script; }
  /// Quotes a column's name. Throws if a client could take a part of it for a command.
  std::string QuoteColumn(const std::string& name) const;
};

}  // namespace tieout
