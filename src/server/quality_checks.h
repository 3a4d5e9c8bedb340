#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "server/datastores.h"

namespace tieout {

/// Offers the suite file's checks, which are read-only, and those made through the API, which the history keeps. A
/// check of the file takes the place of a kept one with its name.
class QualityChecks {
 public:
  QualityChecks(const Suite& suite, HistoryStore& store, Datastores& datastores);

  Routes routes();
  /// Returns nullopt if there is no such check. One that no longer fits the suite has no tables, and ends in an error
  /// that says why.
  std::optional<Check> Find(int64_t id) const;
  /// Returns the ids of the checks that are enabled.
  std::vector<int64_t> ActiveIds() const;
  /// Returns the ids of the checks whose target is in this datastore. Throws a 404 if there is no such datastore.
  std::vector<int64_t> IdsIn(int64_t datastore) const;
  /// Returns the enabled checks that were made through the API.
  std::vector<Check> ActiveKeptChecks() const;
  bool Has(int64_t id) const { return from_suite_.contains(id) || KeptOne(id).has_value(); }

 private:
  struct Kept {
    std::string name;
    Json body;
  };

  std::optional<Kept> KeptOne(int64_t id) const;
  std::vector<int64_t> KeptIds() const;
  /// Throws a 404 if there is no such check, and a 403 for a check of the suite file.
  Kept Editable(int64_t id) const;
  /// Returns the check without what the history tells of it, or null if there is none.
  Json Describe(int64_t id) const;
  Json WithHistory(Json check) const;
  /// Call it within a transaction. Throws a 422 if another check has the name.
  void Name(Connection& connection, int64_t id, const std::string& name) const;

  Json List(const Request& request) const;
  Json Get(int64_t id) const;
  Json Create(const Request& request);
  Json Update(const Request& request);
  /// Each request names one check. If one of them is refused, no check is deleted.
  Json Delete(const std::vector<Request>& requests);

  const Suite* suite_;
  HistoryStore* store_;
  Datastores* datastores_;
  std::map<int64_t, const Check*> from_suite_;
  /// Holds the ids of the suite file's checks, in the file's order.
  std::vector<int64_t> suite_ids_;
};

}  // namespace tieout
