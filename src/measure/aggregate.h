#pragma once

#include <string>
#include <vector>

#include "base/context.h"
#include "base/message.h"
#include "plan/diff_spec.h"
#include "tieout/note.h"
#include "values/value.h"

namespace tieout {

/// The number of groups is limited because each becomes a separate result for someone to read.
inline constexpr size_t kMostGroups = 100'000;

struct AggregateGroup {
  std::vector<Value> labels;
  std::vector<Value> values;
};

struct Aggregated {
  /// The groups are sorted by their labels. Without `groupings` there is exactly one.
  std::vector<AggregateGroup> groups;
  std::vector<Note> notes;
};

/// Holds a Spark SQL expression, and the option that names it in an error.
struct Formula {
  Message option;
  std::string text;
};

/// Works out `measures` for each value of `groupings`, in one pass over a table.
Aggregated Aggregate(const Table& table, const std::vector<Formula>& groupings, const std::vector<Formula>& measures,
                     Context& context);

[[noreturn]] void FailTooManyGroups(const std::string& table);

}  // namespace tieout
