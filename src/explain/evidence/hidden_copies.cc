#include "explain/evidence/hidden_copies.h"

#include <fmt/format.h>

#include <algorithm>

#include "values/column_hash.h"

namespace tieout {
namespace {

constexpr std::string_view kCopyPrefix = "\x01tieout copy ";

std::string CopyName(Side side, const std::string& expression) {
  return fmt::format("{}{} {:x}", kCopyPrefix, NameOf(side), HashBytes(expression, 0));
}

}  // namespace

void AddHiddenCopy(DiffSpec& spec, Side side, const std::string& expression) {
  const std::string name = CopyName(side, expression);
  if (std::ranges::count(spec.passthrough, name) > 0) return;
  spec.sides[side].set.push_back({name, expression});
  spec.passthrough.push_back(name);
}

std::optional<size_t> FindHiddenCopy(const Pairing& pairing, Side side, const std::string& expression) {
  const std::vector<Slot>& slots = pairing.slots[side];
  const auto found = std::ranges::find(slots, CopyName(side, expression), &Slot::name);
  return found == slots.end() ? std::nullopt : std::optional(static_cast<size_t>(found - slots.begin()));
}

void RemoveHiddenCopies(std::vector<Sample>& samples) {
  for (Sample& sample : samples) {
    for (std::optional<PrintedRow>& row : sample.sides) {
      if (row) std::erase_if(*row, [](const NamedValue& value) { return value.name.starts_with(kCopyPrefix); });
    }
  }
}

}  // namespace tieout
