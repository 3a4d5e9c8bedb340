#include "sieve/probe.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>

#include "base/file.h"
#include "base/hash_index.h"
#include "sieve/suspects.h"

namespace tieout {
namespace {

/// Holds the key hashes and the places of a side's first rows.
struct Head {
  std::vector<uint64_t> keys;
  std::vector<RowPlace> places;
};

Both<Head> ReadHeads(const TablePair& tables, const SplitLists& splits, Context& context) {
  // Even shuffled tables of n rows share some 256 keys among their first 16 √n.
  const auto wanted = static_cast<size_t>(16 * std::sqrt(static_cast<double>(tables.EstimateRows()) / 2)) + 1;
  const bool has_keys = tables.pairing->matching != Matching::kMultiset;
  const Fingerprinter keys(tables, has_keys ? FingerprintBasis() : FingerprintBasis::AllCells(*tables.pairing),
                           context);
  Both<Head> heads;
  context.RunStage("probe", kSides.size(), [&](size_t /*worker*/, size_t side) {
    Head& head = heads[side];
    for (size_t i = 0; i < splits[side].size() && head.keys.size() < wanted; ++i) {
      const auto split = static_cast<uint32_t>(splits[side][i]);
      const auto add = [&](const SourceBatch& batch, const Fingerprints& prints) {
        head.keys.insert(head.keys.end(), prints.keys.begin(), prints.keys.end());
        for (const uint32_t position : batch.positions) head.places.push_back({.split = split, .position = position});
      };
      keys.Scan(kSides[side], split, {}, add, wanted - head.keys.size());
    }
  });
  return heads;
}

/// Returns the rows that have the same key in both heads, in the left side's order. No row is listed twice.
std::vector<Both<size_t>> FindPartners(const Both<Head>& heads) {
  const std::vector<uint64_t>& right = heads[kRight].keys;
  HashIndex index(right.size());
  const auto has_key = [&](uint64_t key) {
    return [&right, key](uint64_t number) { return right[number - 1] == key; };
  };
  for (size_t row = 0; row < right.size(); ++row) index.Insert(right[row], row + 1, has_key(right[row]));
  std::vector<Both<size_t>> partners;
  std::vector<bool> is_taken(right.size() + 1);
  for (size_t row = 0; row < heads[kLeft].keys.size(); ++row) {
    const uint64_t number = index.Find(heads[kLeft].keys[row], has_key(heads[kLeft].keys[row]));
    if (number == 0 || is_taken[number]) continue;
    is_taken[number] = true;
    partners.push_back({row, number - 1});
  }
  return partners;
}

bool AreInStep(const Both<Head>& heads, const std::vector<Both<size_t>>& partners) {
  size_t descents = 0;
  for (size_t i = 1; i < partners.size(); ++i)
    descents += static_cast<size_t>(partners[i][kRight] < partners[i - 1][kRight]);
  return 2 * partners.size() > std::min(heads[kLeft].keys.size(), heads[kRight].keys.size()) &&
         20 * descents <= partners.size();
}

/// Holds a hash for each column and each pair of the sample. If raw records are read, they are the last column.
using CellHashes = std::vector<std::vector<uint64_t>>;

CellHashes HashSample(const TablePair& tables, Side side, const Head& head, const std::vector<Both<size_t>>& sample,
                      bool with_raw, Context& context) {
  const size_t compared = tables.pairing->compared_end;
  ReadRequest request{.split = 0, .columns = tables.pairing->Fields(side, compared)};
  if (with_raw) request.columns.push_back(kRawRecord);
  std::vector<size_t> order = SlotsBefore(sample.size());
  std::ranges::sort(order, {}, [&](size_t pair) { return sample[pair][side]; });
  const auto place_of = [&](size_t i) { return head.places[sample[order[i]][side]]; };

  const RowHasher hasher(*tables.pairing, context);
  CellHashes hashes(request.columns.size(), std::vector<uint64_t>(sample.size()));
  for (size_t done = 0; done < order.size();) {
    request.split = place_of(done).split;
    RowList positions;
    for (size_t i = done; i < order.size() && place_of(i).split == request.split; ++i)
      positions.push_back(place_of(i).position);
    request.positions = positions;
    const size_t end = done + positions.size();
    ForEachBatch(*tables.sources[side], request, context, [&](const Batch& batch) {
      for (size_t column = 0; column < hashes.size(); ++column) {
        std::vector<Hash128> sums(batch.rows);
        column < compared ? hasher.AddColumn(Likeness::kIdentical, side, column, batch.columns[column], sums)
                          : AddByteHashes(batch.columns[column], context.seed(), sums);
        for (size_t row = 0; row < batch.rows; ++row) hashes[column][order[done + row]] = Mix(sums[row]);
      }
      done += batch.rows;
    });
    if (done != end) FailChanged(tables.sources[side]->name());
  }
  return hashes;
}

void CountIdentical(const Both<CellHashes>& hashes, size_t compared, bool trusts_sample, Probe& probe) {
  std::vector<bool> differs(probe.pairs);
  std::vector<bool> differs_in_steady(probe.pairs);
  for (size_t column = 0; column < hashes[kLeft].size(); ++column) {
    RowList unlike;
    for (uint32_t pair = 0; pair < probe.pairs; ++pair) {
      if (hashes[kLeft][column][pair] != hashes[kRight][column][pair]) unlike.push_back(pair);
    }
    if (column == compared) {
      probe.raw_identical = probe.pairs - unlike.size();
      break;
    }
    // Carrying a column through every row costs about as much as making suspects of one row in 25.
    const bool is_steady = !trusts_sample || 25 * unlike.size() <= probe.pairs;
    if (is_steady) probe.steady.push_back(column);
    for (const uint32_t pair : unlike) {
      differs[pair] = true;
      if (is_steady) differs_in_steady[pair] = true;
    }
  }
  probe.identical = static_cast<size_t>(std::ranges::count(differs, false));
  probe.steady_identical = static_cast<size_t>(std::ranges::count(differs_in_steady, false));
}

}  // namespace

Probe Probe::Run(const TablePair& tables, const SplitLists& splits, Context& context) {
  const Both<Head> heads = ReadHeads(tables, splits, context);
  const std::vector<Both<size_t>> partners = FindPartners(heads);
  const size_t compared = tables.pairing->compared_end;
  constexpr size_t kMostCells = 1 << 19;
  Probe probe;
  probe.pairs = std::min(partners.size(), std::clamp<size_t>(kMostCells / (compared + 1), 1, 512));
  probe.in_step = AreInStep(heads, partners);
  std::vector<Both<size_t>> sample(probe.pairs);
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = partners[i * partners.size() / sample.size()];

  const bool with_raw = FingerprintBasis::CanBeRaw(tables);
  Both<CellHashes> hashes;
  Both<std::chrono::steady_clock::duration> took;
  context.ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) {
    const auto began = std::chrono::steady_clock::now();
    hashes[side] = HashSample(tables, kSides[side], heads[side], sample, with_raw, context);
    took[side] = std::chrono::steady_clock::now() - began;
  });
  CountIdentical(hashes, compared, probe.is_telling() || context.tuning().carry, probe);

  // Reading the sample was a second read of a few rows. A columnar file pays for that with every row of their pages.
  const auto cost_of = [&](Side side) {
    const Source& source = *tables.sources[side];
    const size_t splits_read = heads[side].places.empty() ? 1 : heads[side].places.back().split - splits[side][0] + 1;
    return std::tuple(source.IsColumnar(), took[side] * source.split_count() / splits_read);
  };
  probe.costlier = cost_of(kLeft) > cost_of(kRight) ? kLeft : kRight;
  return probe;
}

}  // namespace tieout
