#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"
#include "source/source.h"

namespace tieout {

/// Throws if a query is several statements, or has a clause that writes. It guards against mistakes, and cannot see
/// what a function does.
void RefuseWriting(const std::string& source_name, std::string_view query, const SqlDialect& dialect);

/// Removes the semicolons and comments at the end of a query, so that it can be put in parentheses.
std::string WithoutTerminator(std::string_view query, const SqlDialect& dialect);

/// Returns the quoted names of `columns` as a SELECT list. If there are none, it returns a constant, so that the rows
/// can still be counted.
std::string ColumnList(const SqlDialect& dialect, const std::vector<Field>& fields, const std::vector<int>& columns);

/// Returns " WHERE " and the conditions that are not empty, joined by AND. Returns "" if all are empty.
std::string WhereClause(std::vector<std::string> conditions);

/// Returns the positions of a key's columns in `fields`, or an empty list if any of them is missing.
std::vector<int> PlacesOfKey(const std::vector<Field>& fields, const std::vector<std::string>& key);

/// Returns the keys whose columns are all in `fields`. Each row holds the name of a key and then one of its columns,
/// and the rows of a key are together and in order.
std::vector<std::vector<int>> PlacesOfKeys(const std::vector<Field>& fields,
                                           const std::vector<std::vector<std::string>>& rows);

}  // namespace tieout
