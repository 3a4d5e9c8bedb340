#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/context.h"
#include "plan/diff_spec.h"
#include "result/diff_result.h"
#include "values/relaxations.h"

namespace tieout {

/// Describes a rule that each row of the left table must satisfy. Values compare as they do in a diff.
struct RowRule {
  Both<Table> tables;
  Both<std::string> fields;
  Relaxations relaxations;
  /// The examples show these columns beside the fields. The default is all columns of a file, or a database's primary
  /// key.
  std::vector<std::string> passthrough;
  std::vector<std::string> mask;
  size_t samples = 10;
  /// These items of `passthrough` and `mask`, written as `mask: email`, pass over a table that lacks their column.
  std::set<std::string> shared_rules = {};
};

struct RuleResult {
  uint64_t rows = 0;
  uint64_t breaking = 0;
  /// The number of rows in the right table, if there is one.
  uint64_t reference_rows = 0;
  /// The first rows that break the rule, in the table's order.
  std::vector<PrintedRow> examples;
  std::vector<Note> notes;
  std::vector<std::string> skipped_rules = {};
};

/// Finds the rows whose field is missing from the right table (with `must_exist`) or present in it (without). A NULL
/// field never breaks the rule.
RuleResult CheckMembership(const RowRule& rule, bool must_exist, Context& context);
/// Finds the rows whose two fields differ. Both fields belong to the left table.
RuleResult CheckEqualFields(const RowRule& rule, Context& context);

}  // namespace tieout
