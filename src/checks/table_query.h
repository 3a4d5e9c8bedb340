#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks/check.h"
#include "connectors/open.h"
#include "measure/aggregate.h"

namespace tieout {

/// Computes aggregates of one table, with one statement if it is in a database and in one pass if it is in files.
class TableQuery {
 public:
  TableQuery(const CheckTable& table, Context& context);

  /// Returns a column's name, quoted as the table's SQL dialect needs.
  std::string QuoteName(const std::string& name) const;
  /// Returns an SQL expression for the start of the period, such as the day or month, that `time` falls in.
  std::string Truncated(const std::string& time, const std::string& granularity) const;

  Aggregated Run(const std::vector<Formula>& measures, const std::vector<Formula>& groupings = {}) const;

 private:
  Aggregated RunInDatabase(const std::vector<Formula>& measures, const std::vector<Formula>& groupings) const;

  const CheckTable* table_;
  Context* context_;
  /// The database is null if tieout computes the aggregates itself.
  std::shared_ptr<Database> database_;
};

struct Counts {
  uint64_t rows = 0;
  /// For each column, this counts the cells that are not NULL.
  std::vector<uint64_t> filled;
  std::vector<Note> notes;

  static Counts Of(const CheckTable& table, const std::vector<std::string>& columns, Context& context);
  /// Counts the target and the reference in parallel. The notes of both end up in the target's counts.
  static Both<Counts> OfBoth(const Task& task, const std::vector<std::string>& columns);
};

}  // namespace tieout
