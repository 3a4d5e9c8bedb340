#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/context.h"
#include "base/error.h"
#include "plan/checked_spec.h"
#include "source/transformed_source.h"

namespace tieout {

/// Both tables, opened, filtered and with their columns set.
struct Inputs {
  /// May be wrapped in adapters, which then own the transformed source.
  Both<std::unique_ptr<Source>> compared;
  Both<TransformedSource*> transformed = {};
  /// The fields whose values must not be shown.
  Both<std::set<int>> masked;
  /// What to add to an error about the columns.
  std::string advice;

  static Inputs Open(const DiffSpec& spec, const CheckedSpec& checked, Context& context);

  /// Calls `action`, which fits the options to the columns, and throws its errors as `OptionError`.
  template <typename Action>
  auto AsOptionError(const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      throw OptionError(error.what() + advice);
    }
  }

  Both<Source*> compared_sources() const { return {compared[kLeft].get(), compared[kRight].get()}; }
  Both<Source*> transformed_sources() const { return {transformed[kLeft], transformed[kRight]}; }
};

/// One table, opened and filtered, but not yet fetched. `side` is what errors call it.
std::unique_ptr<TransformedSource> OpenOne(const Table& table, const std::vector<std::string>& mask, Context& context,
                                           Side side = kLeft);

/// Side by side, since one program may be writing both through pipes.
Both<std::unique_ptr<Source>> OpenBoth(const Both<Table>& sides, Context& context,
                                       const std::vector<ColumnSetting>& renames = {});
/// Fetches those that need it, side by side.
void FetchBoth(const Both<Source*>& sources, const Both<std::vector<int>>& columns, Context& context);

}  // namespace tieout
