#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "server/datastores.h"

namespace tieout {

/// Offers the suite file's checks, which are read-only, and those made through the API, which the history keeps.
class QualityChecks {
 public:
  QualityChecks(const Suite& suite, HistoryStore& store, Datastores& datastores);

  Routes routes();
  /// Returns the check, or nullopt if there is none. Throws an `HttpError` if it no longer fits the suite's
  /// datasources.
  std::optional<Check> Find(int64_t id) const;
  /// Returns the ids of the checks that are enabled.
  std::vector<int64_t> ActiveIds() const;
  bool Has(int64_t id) const { return from_suite_.contains(id) || BodyOf(id).has_value(); }

 private:
  std::optional<Json> BodyOf(int64_t id) const;
  /// Returns the stored body of a check. Throws a 404 if there is none, and a 403 for a check of the suite file.
  Json EditableBody(int64_t id) const;
  Json Describe(int64_t id) const;
  void AddHistory(const std::string& name, Json& json) const;

  Json List(const Request& request) const;
  Json Create(const Request& request);
  Json Update(const Request& request);
  Json Delete(const Request& request);

  const Suite* suite_;
  HistoryStore* store_;
  Datastores* datastores_;
  std::map<int64_t, const Check*> from_suite_;
  /// Holds the ids of the suite file's checks, in the file's order.
  std::vector<int64_t> suite_ids_;
};

}  // namespace tieout
