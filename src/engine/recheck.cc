#include "engine/recheck.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "base/text.h"
#include "source/spliced_source.h"

namespace tieout {
namespace {

void WaitInterruptibly(double seconds, Context& context) {
  context.progress().Begin("wait to recheck", 0);
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() < seconds) {
    context.CheckInterrupt();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// Holds the rows that one look contributes to a side.
struct Look {
  Splice compared;
  /// An explanation reads the tables as they were opened, in which the same rows have the same positions.
  std::shared_ptr<Source> opened;

  /// Takes some of its rows away. Their positions must be ascending.
  void Remove(const std::vector<RowList>& positions) {
    if (!compared.lists_wanted_rows) {
      compared.positions = positions;
      return;
    }
    for (size_t split = 0; split < positions.size(); ++split) {
      std::erase_if(compared.positions[split],
                    [&](uint32_t position) { return std::ranges::binary_search(positions[split], position); });
    }
  }
};

}  // namespace

std::optional<uint64_t> RecheckDifferingKeys(Inputs& inputs, const Pairing& pairing, const CheckedSpec& checked,
                                             const FreshLook& look, Context& context) {
  std::optional<DifferingKeys> keys =
      DifferingKeys::Of({.sources = inputs.compared_sources(), .pairing = &pairing}, context);
  if (!keys) return std::nullopt;
  const uint64_t equal_at_first = keys->equal_pairs();
  if (keys->empty()) return equal_at_first;

  Both<std::vector<Look>> looks;
  for (const Side side : kSides) looks[side].push_back({{.source = inputs.compared[side]}, inputs.opened[side]});
  for (uint64_t round = 0; round < checked.rechecks && keys && !keys->empty(); ++round) {
    context.progress().Remark(fmt::format("{} read again", Counted(keys->size(), "differing key")));
    for (const Side side : kSides)
      looks[side].back().Remove(keys->FindIn(*looks[side].back().compared.source, side, context));
    WaitInterruptibly(checked.recheck_seconds, context);
    const Inputs fresh = look(*keys);
    Both<std::unique_ptr<Source>> rows;
    for (const Side side : kSides) {
      const Splice splice{.source = fresh.compared[side],
                          .positions = keys->FindIn(*fresh.compared[side], side, context),
                          .lists_wanted_rows = true};
      looks[side].push_back({splice, fresh.opened[side]});
      rows[side] = SpliceRows(splice.source, {splice});
    }
    keys = DifferingKeys::Of({.sources = {rows[kLeft].get(), rows[kRight].get()}, .pairing = &pairing}, context);
  }

  for (const Side side : kSides) {
    std::vector<Splice> splices;
    for (const Look& each : looks[side]) splices.push_back(each.compared);
    inputs.compared[side] = SpliceRows(inputs.compared[side], splices);
    if (!inputs.is_explained) continue;
    for (size_t i = 0; i < splices.size(); ++i) splices[i].source = looks[side][i].opened;
    inputs.opened[side] = SpliceRows(inputs.opened[side], std::move(splices));
  }
  return equal_at_first;
}

}  // namespace tieout
