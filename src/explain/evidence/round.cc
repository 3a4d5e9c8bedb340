#include "explain/evidence/round.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "options/option.h"
#include "source/empty_as_null.h"

namespace tieout {

Round::Round(DiffSpec spec, Context& context, std::vector<RowObserver*> observers, uint64_t most_changed_rows)
    : spec_(std::move(spec)), context_(&context), evidence_(most_changed_rows), run_(spec_, context) {
  observers.push_back(&evidence_);
  run_.Start(std::move(observers));
  run_.CompareRows();
  result_ = spec_.opened[kLeft] ? run_.FinishCounts() : run_.Finish();
  spec_ = run_.spec();
  spec_.counts_set_cells = false;
  spec_.now = run_.inputs().now;
  spec_.opened = run_.inputs().opened;
  spec_.profile = spec_.checksums = false;
  spec_.recheck.clear();
  spec_.script_sink = spec_.accepted_sink = nullptr;
}

const Field& Round::FieldOf(size_t pair, Side side) const {
  return source(side).fields().at(static_cast<size_t>(pairing().slots[side][pair].field));
}

bool Round::ReadsEmptyAsNull(size_t pair, Side side) const {
  return pair < pairing().compared_end && MustReadEmptyAsNull(FieldOf(pair, side), FieldOf(pair, Other(side)));
}

const ColumnSetting* FindAssignment(const DiffSpec& spec, Side side, const std::string& column) {
  const std::vector<ColumnSetting>& all = spec.sides[side].set;
  const auto found = std::ranges::find_if(all, [&](const ColumnSetting& set) {
    return FindColumn({{.name = column, .type = {}}}, set.column).has_value();
  });
  return found == all.end() ? nullptr : &*found;
}

bool IsAboutAnOption(const Error& error) {
  const std::optional<OptionName> name = error.message().FirstOption();
  const Option* const option = name ? FindOption(*name) : nullptr;
  return dynamic_cast<const OptionError*>(&error) != nullptr ||
         (option != nullptr &&
          (option->group <= Option::Group::kDifferences || option->group == Option::Group::kReading));
}

std::vector<int> NumbersBefore(size_t end) {
  std::vector<int> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace tieout
