#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/context.h"
#include "plan/diff_spec.h"
#include "result/diff_result.h"
#include "values/relaxations.h"

namespace tieout {

/// A rule that each row of the left table keeps or breaks. Values compare as they do in a diff.
struct RowRule {
  Both<Table> tables;
  Both<std::string> fields;
  Relaxations relaxations;
  /// Shown in the examples beside the fields. If empty: all columns of a file, or a database's primary key.
  std::vector<std::string> passthrough;
  std::vector<std::string> mask;
  size_t samples = 10;
};

struct RuleResult {
  uint64_t rows = 0;
  uint64_t breaking = 0;
  /// Of the right table, where there is one.
  uint64_t reference_rows = 0;
  /// In the table's order.
  std::vector<PrintedRow> examples;
  std::vector<Note> notes;
};

/// Broken by a row whose field is not NULL, and is (or, with `must_exist`, is not) among the right table's.
RuleResult CheckMembership(const RowRule& rule, bool must_exist, Context& context);
/// Broken by a row whose two fields differ. Both are the left table's.
RuleResult CheckEqualFields(const RowRule& rule, Context& context);

}  // namespace tieout
