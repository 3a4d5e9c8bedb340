#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/context.h"
#include "base/error.h"
#include "plan/checked_spec.h"
#include "source/transformed_source.h"

namespace tieout {

/// Holds both tables, opened and with their filters and column expressions applied.
struct Inputs {
  /// The tables as they were opened, which later runs may share.
  Both<std::shared_ptr<Source>> opened;
  /// Is true if later runs will read `opened`, to explain the differences.
  bool is_explained = false;
  int64_t now = 0;
  /// The sources to compare. Each is a `transformed` source, or an adapter that wraps and owns it.
  Both<std::shared_ptr<Source>> compared;
  Both<TransformedSource*> transformed = {};
  /// The fields whose values must not be shown.
  Both<std::set<int>> masked;
  /// This text is appended to errors about the columns.
  Message advice;

  /// The spec's tables must have been opened.
  static Inputs Of(const DiffSpec& spec, const CheckedSpec& checked, Context& context);

  /// Calls `action`, which applies the options to the columns, and rethrows its errors as `OptionError`.
  template <typename Action>
  auto AsOptionError(const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      throw OptionError(error.message() + advice);
    }
  }

  Both<Source*> compared_sources() const { return {compared[kLeft].get(), compared[kRight].get()}; }
  Both<Source*> transformed_sources() const { return {transformed[kLeft], transformed[kRight]}; }
};

/// Opens the spec's tables unless they are open, and fits its rules to their columns.
DiffSpec OpenTables(DiffSpec spec, Context& context);

/// Opens the spec's tables once more, to see their present rows. One that cannot be read twice, such as a pipe, is
/// kept.
DiffSpec ReopenTables(DiffSpec spec, Context& context);

/// Opens one table and applies its filters, but does not fetch it. Errors refer to the table as `side`.
std::unique_ptr<TransformedSource> OpenOne(const Table& table, const std::vector<std::string>& mask, Context& context,
                                           Side side = kLeft);

/// Opens both tables concurrently, since one program may be writing both through pipes.
Both<std::unique_ptr<Source>> OpenBoth(const Both<Table>& sides, Context& context,
                                       const std::vector<ColumnSetting>& renames = {},
                                       const std::vector<std::string>& key = {});
/// Fetches the sources that need it, concurrently.
void FetchBoth(const Both<Source*>& sources, const Both<FetchRequest>& requests, Context& context);

}  // namespace tieout
