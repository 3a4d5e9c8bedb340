#pragma once

#include <string>
#include <vector>

#include "base/context.h"
#include "plan/diff_spec.h"
#include "tieout/note.h"
#include "values/value.h"

namespace tieout {

/// Each group becomes a result of its own, which someone is to read.
inline constexpr size_t kMostGroups = 100'000;

struct AggregateGroup {
  std::vector<Value> labels;
  std::vector<Value> values;
};

struct Aggregated {
  /// In the order of their labels. Without `groupings` there is exactly one.
  std::vector<AggregateGroup> groups;
  std::vector<Note> notes;
};

/// Spark SQL with what to call it in an error.
struct Formula {
  std::string flag;
  std::string text;
};

/// Works out `measures` for each value of `groupings`, in one pass over a table.
Aggregated Aggregate(const Table& table, const std::vector<Formula>& groupings, const std::vector<Formula>& measures,
                     Context& context);

[[noreturn]] void FailTooManyGroups(const std::string& table);

}  // namespace tieout
