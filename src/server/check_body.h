#pragma once

#include <string>
#include <vector>

#include "checks/suite.h"
#include "server/datastores.h"

namespace tieout {

/// The last two statuses are those of an archived check.
const std::vector<std::string>& CheckStatuses();
/// Returns the API's name for a type of check, such as `dataDiff` for `data_diff`.
std::string RuleOf(const std::string& type);
/// Returns the keys of a type that have the same names among a body's `properties` as in a suite.
Keys SuiteNamedProperties(const CheckType& type);
/// Returns the properties for which the API has names of its own, such as `id_field_names` for `key`.
Keys ApiNamedProperties(const CheckType& type);

/// Turns a request's body into a check, by way of a suite's keys and the suite's validator. Throws a 422 if it is
/// invalid. The check runs no native SQL and touches no path.
Check CheckFromBody(const Json& body, const std::string& name, const Suite& suite, const Datastores& datastores);

/// Throws a 422 for columns that the tables lack, and for filters that do not fit them.
void RefuseUnknownColumns(const Check& check, Datastores& datastores);

}  // namespace tieout
