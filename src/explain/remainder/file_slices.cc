#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <unordered_set>

#include "compare/row_hasher.h"
#include "explain/remainder/conditions.h"
#include "explain/remainder/slices.h"
#include "source/scan.h"

namespace tieout {
namespace {

/// A row does not know its file, so the keys of the sampled rows are looked up in the table.
std::optional<Slice> FindFile(const Round& round, Status status) {
  const Side side = SideOf(status);
  Source& table = *round.run().tables().sources[side];
  const uint64_t rows = RowsOf(round.result().rows, status);
  const uint64_t all_rows = round.result().sides[side].rows;
  if (rows < 4 || 2 * rows > all_rows || table.FileOf(0) == table.FileOf(table.split_count() - 1)) return std::nullopt;

  const RowHasher hasher(round.pairing(), round.context());
  const std::vector<uint64_t> keys = hasher.KeyHashes(side, round.evidence().SampleRows(status).rows);
  const std::unordered_set<uint64_t> sampled(keys.begin(), keys.end());
  std::map<std::string, Contrast> files;
  std::mutex mutex;
  round.context().RunStage("find the files", table.split_count(), [&](size_t /*worker*/, size_t split) {
    Contrast found;
    ForEachBatch(table, {.split = split, .columns = round.pairing().Fields(side, round.pairing().identity_end())},
                 round.context(), [&](const Batch& batch) {
                   found.all += static_cast<double>(batch.rows);
                   for (const uint64_t key : hasher.KeyHashes(side, batch))
                     found.differing += sampled.contains(key) ? 1 : 0;
                 });
    const std::scoped_lock lock(mutex);
    Contrast& file = files[table.FileOf(split)];
    file = {file.differing + found.differing, file.all + found.all};
  });

  Contrast totals;
  for (const auto& [path, file] : files) totals = {totals.differing + file.differing, totals.all + file.all};
  const auto& [path, worst] =
      *std::ranges::max_element(files, {}, [](const auto& entry) { return entry.second.differing; });
  if (!SliceTest(totals, 1).Passes(worst, 1)) return std::nullopt;
  return Slice{
      .status = status,
      .file = path,
      .rows = static_cast<uint64_t>(std::round(worst.differing / totals.differing * static_cast<double>(rows))),
      .estimated = totals.differing != static_cast<double>(rows),
      .rows_in_slice = static_cast<uint64_t>(worst.all)};
}

}  // namespace

std::vector<Slice> FindFileSlices(const Round& round) {
  std::vector<Slice> slices;
  for (const Status status : kStatuses) {
    if (std::optional<Slice> slice = FindFile(round, status)) slices.push_back(std::move(*slice));
  }
  return slices;
}

}  // namespace tieout
