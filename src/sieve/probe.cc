#include "sieve/probe.h"

#include <algorithm>
#include <cmath>

namespace tieout {

Probe Probe::Run(const TablePair& tables, const SplitLists& splits, const Fingerprinter& fingerprinter,
                 Context& context) {
  const auto wanted = static_cast<size_t>(16 * std::sqrt(static_cast<double>(tables.EstimateRows()) / 2)) + 1;
  Both<Fingerprints> heads;
  context.RunStage("probe", kSides.size(), [&](size_t /*worker*/, size_t side) {
    Fingerprints& head = heads[side];
    for (size_t i = 0; i < splits[side].size() && head.keys.size() < wanted; ++i) {
      fingerprinter.Scan(kSides[side], splits[side][i], wanted - head.keys.size(), [&](const Fingerprints& part) {
        head.keys.insert(head.keys.end(), part.keys.begin(), part.keys.end());
        head.rows.insert(head.rows.end(), part.rows.begin(), part.rows.end());
      });
    }
  });

  // Right rows from 1, by key. A key that repeats keeps its first row.
  const std::vector<uint64_t>& right_keys = heads[kRight].keys;
  std::vector<size_t> slots(2 * right_keys.size() + 1);
  const auto slot_for = [&](uint64_t key) -> size_t& {
    size_t slot = SlotOf(key, slots.size());
    while (slots[slot] != 0 && right_keys[slots[slot] - 1] != key) slot = (slot + 1) % slots.size();
    return slots[slot];
  };
  for (size_t row = right_keys.size(); row > 0; --row) slot_for(right_keys[row - 1]) = row;

  Probe probe;
  size_t ascending = 0;
  size_t previous = 0;
  for (size_t row = 0; row < heads[kLeft].keys.size(); ++row) {
    const size_t partner = slot_for(heads[kLeft].keys[row]);
    if (partner == 0) continue;
    ++probe.shared;
    probe.identical += static_cast<size_t>(heads[kLeft].rows[row] == heads[kRight].rows[partner - 1]);
    ascending += static_cast<size_t>(partner > previous);
    previous = partner;
  }
  probe.in_step =
      2 * probe.shared > std::min(heads[kLeft].keys.size(), right_keys.size()) && 20 * ascending >= 19 * probe.shared;
  return probe;
}

}  // namespace tieout
