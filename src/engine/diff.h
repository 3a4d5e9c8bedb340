#pragma once

#include "base/context.h"
#include "base/error.h"
#include "plan/diff_spec.h"
#include "result/collector.h"
#include "result/diff_result.h"

namespace tieout {

/// Is thrown when `--key auto` finds no key, so that callers that can do without one can catch it.
class NoKeyFound : public Error {
 public:
  using Error::Error;
};

/// Compares two tables: open, plan, sieve, match, compare. Throws `Error` for bad options or input, and
/// `Interrupted` when the context is told to stop. The observers see every flagged row.
DiffResult RunDiff(const DiffSpec& spec, Context& context, const std::vector<RowObserver*>& observers = {});

}  // namespace tieout
