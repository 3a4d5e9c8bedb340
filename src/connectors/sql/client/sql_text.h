#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Where a dialect of SQL departs from the standard in how it quotes.
struct Quoting {
  bool has_backslash_escapes = false;
  bool has_bracket_quotes = false;
};

/// Throws if a query is several statements, or has a clause that writes. It guards against mistakes, and cannot see
/// what a function does.
void RefuseWriting(const std::string& source_name, std::string_view query, Quoting quoting = {});

/// Without the semicolons and comments at its end, so that it can stand in brackets.
std::string WithoutTerminator(std::string_view query);

/// What follows SELECT. For no columns it is a constant, so that the rows can still be counted.
std::string ColumnList(const Database& database, const std::vector<Field>& fields, const std::vector<int>& columns);

/// The places of a key's columns, or none if any is missing.
std::vector<int> PlacesOfKey(const std::vector<Field>& fields, const std::vector<std::string>& key);

}  // namespace tieout
