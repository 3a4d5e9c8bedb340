#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checks/check.h"
#include "connectors/open.h"
#include "measure/aggregate.h"

namespace tieout {

/// Aggregates of one table: one statement if it is in a database, and one pass if it is in files.
class TableQuery {
 public:
  TableQuery(const CheckTable& table, Context& context);

  /// A column's name, quoted as the table's SQL needs.
  std::string Column(const std::string& name) const;
  /// The start of the period that a time is in.
  std::string Truncated(const std::string& time, const std::string& granularity) const;

  Aggregated Run(const std::vector<Formula>& measures, const std::vector<Formula>& groupings = {}) const;

 private:
  Aggregated RunInDatabase(const std::vector<Formula>& measures, const std::vector<Formula>& groupings) const;

  const CheckTable* table_;
  Context* context_;
  /// Null where the engine does the work.
  std::shared_ptr<Database> database_;
};

struct Counts {
  uint64_t rows = 0;
  /// Of each column, the cells that are not NULL.
  std::vector<uint64_t> filled;
  std::vector<Note> notes;

  static Counts Of(const CheckTable& table, const std::vector<std::string>& columns, Context& context);
  /// Of the target and the reference, side by side. The notes of both are the target's.
  static Both<Counts> OfBoth(const Task& task, const std::vector<std::string>& columns);
};

}  // namespace tieout
