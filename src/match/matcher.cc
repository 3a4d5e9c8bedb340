#include "match/matcher.h"

#include <functional>
#include <utility>
#include <vector>

#include "base/hash_index.h"
#include "match/duplicate_key_matcher.h"
#include "match/row_emitter.h"

namespace tieout {
namespace {

std::vector<RowRecord> RecordsIn(std::span<const std::string_view> blocks) {
  std::vector<RowRecord> records;
  for (const std::string_view block : blocks)
    ForEachRecord(block, [&](RowRecord record) { records.push_back(record); });
  return records;
}

/// Sorts the rows by hash, and visits all rows of a few hashes at a time. Matching by value needs such small groups,
/// because it takes several times the rows' own memory.
void ForEachFewHashes(std::vector<RowRecord>& rows, const std::function<void(std::span<const RowRecord>)>& visit) {
  constexpr size_t kEnoughRows = 1024;
  std::vector<std::pair<uint64_t, const char*>> by_hash;
  by_hash.reserve(rows.size());
  for (const RowRecord row : rows) by_hash.emplace_back(row.hash(), row.data());
  std::ranges::sort(by_hash);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = RowRecord(by_hash[i].second);
  for (size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    end = std::min(begin + kEnoughRows, rows.size());
    while (end < rows.size() && rows[end].hash() == rows[end - 1].hash()) ++end;
    visit(std::span(rows).subspan(begin, end - begin));
  }
}

class PartitionMatcher {
 public:
  PartitionMatcher(const Pairing& pairing, Collector& collector, Context& context, size_t worker)
      : pairing_(&pairing), context_(&context), emitter_(pairing, collector, context, worker) {}

  void Match(Bucket partition) {
    SplitToFit(*context_, std::move(partition), RowRecord::SizeAt, [&](Bucket piece) {
      if (piece.bytes() <= context_->partition_limit()) {
        MatchInMemory(piece);
      } else {
        MatchOneHash(std::move(piece));
      }
    });
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  /// Links a row to its group, which is all rows with the same hash. The first row of a group is its leader.
  struct Link {
    uint32_t leader;
    /// For a leader, this is the group's one other row, if that row is from the other side.
    uint32_t partner = kNone;
    bool has_duplicates = false;
  };

  std::vector<Link> GroupByHash(const std::vector<RowRecord>& rows) {
    index_.Reset(rows.size());
    std::vector<Link> links(rows.size());
    for (uint32_t i = 0; i < rows.size(); ++i) {
      const uint64_t hash = rows[i].hash();
      const auto is_same = [&](uint64_t number) { return rows[number - 1].hash() == hash; };
      const uint32_t leader = links[i].leader =
          static_cast<uint32_t>(index_.Insert(hash, i + uint64_t{1}, is_same) - 1);
      if (leader == i) continue;
      links[leader].has_duplicates |= links[leader].partner != kNone || rows[leader].side() == rows[i].side();
      links[leader].partner = i;
    }
    return links;
  }

  void MatchInMemory(const Bucket& piece) {
    const std::vector<RowRecord> rows = RecordsIn(piece.Load(scratch_));
    const std::vector<Link> links = GroupByHash(rows);
    std::vector<RowRecord> duplicates;
    for (uint32_t i = 0; i < rows.size(); ++i) {
      // Leaders are visited in memory order, but their partners are scattered and so need prefetching.
      constexpr size_t kAhead = 8;
      if (i + kAhead < rows.size() && links[i + kAhead].partner != kNone) {
        for (const size_t line : {0, 64, 128}) __builtin_prefetch(rows[links[i + kAhead].partner].data() + line);
      }
      const Link& group = links[links[i].leader];
      if (group.has_duplicates) {
        duplicates.push_back(rows[i]);
      } else if (group.partner == kNone) {
        emitter_.Unpaired(rows[i], KeyCompany::kNone);
      } else if (group.partner != i) {
        const bool is_left = rows[i].side() == kLeft;
        emitter_.Pair(rows[is_left ? i : group.partner], rows[is_left ? group.partner : i]);
      }
    }
    emitter_.Flush();
    for (const RowRecord row : std::exchange(emitter_.collisions(), {})) duplicates.push_back(row);
    context_->progress().AddRows(rows.size());
    if (!duplicates.empty()) MatchDuplicates(duplicates);
  }

  void MatchDuplicates(std::vector<RowRecord>& rows) {
    ForEachFewHashes(rows, [&](std::span<const RowRecord> some) {
      DuplicateKeyMatcher matcher(*pairing_, emitter_, *context_);
      matcher.CountKeys(some);
      matcher.Add(some);
      matcher.EndPiece();
      matcher.Finish();
    });
  }

  /// Matches rows that share one key hash and do not fit in memory, by splitting them on the hash of the whole row.
  void MatchOneHash(Bucket piece) {
    DuplicateKeyMatcher matcher(*pairing_, emitter_, *context_);
    const RowHasher hasher(*pairing_, *context_);
    BucketWriter rehashed(*context_, Context::kMaxPartitions);
    piece.ForEachBlock([&](std::string_view block) {
      context_->CheckInterrupt();
      const std::vector<RowRecord> rows = RecordsIn({&block, 1});
      matcher.CountKeys(rows);
      context_->progress().AddRows(rows.size());
      for (const Side side : kSides) {
        std::vector<RowRecord> own;
        std::ranges::copy_if(rows, std::back_inserter(own), [&](RowRecord row) { return row.side() == side; });
        const Batch batch = emitter_.codec(side).Decode(own, pairing_->compared_end);
        const std::vector<Hash128> sums = hasher.Sums(Likeness::kRelaxed, side, batch, pairing_->compared_end);
        for (size_t i = 0; i < own.size(); ++i) {
          const uint64_t hash = Mix(sums[i]);
          char* copy = rehashed.Append(hash % Context::kMaxPartitions, own[i].size());
          own[i].whole().copy(copy, own[i].size());
          Store(copy, hash);
        }
      }
    });
    piece = Bucket();
    const auto match = [&](const Bucket& alike) {
      if (alike.bytes() <= context_->partition_limit()) {
        std::vector<RowRecord> rows = RecordsIn(alike.Load(scratch_));
        return ForEachFewHashes(rows, [&](std::span<const RowRecord> some) {
          context_->CheckInterrupt();
          matcher.Add(some);
          matcher.EndPiece();
        });
      }
      alike.ForEachBlock([&](std::string_view block) {
        context_->CheckInterrupt();
        matcher.Add(RecordsIn({&block, 1}));
      });
      matcher.EndPiece();
    };
    for (size_t part = 0; part < Context::kMaxPartitions; ++part)
      SplitToFit(*context_, rehashed.Take(part), RowRecord::SizeAt, match);
    matcher.Finish();
  }

  const Pairing* pairing_;
  Context* context_;
  RowEmitter emitter_;
  Buffer scratch_;
  HashIndex index_;
};

}  // namespace

void MatchRows(const Pairing& pairing, RowStore& store, Collector& collector, Context& context) {
  std::vector<PartitionMatcher> matchers;
  matchers.reserve(context.threads());
  for (size_t worker = 0; worker < context.threads(); ++worker)
    matchers.emplace_back(pairing, collector, context, worker);
  context.RunStage("match", store.partitions().count(), [&](size_t worker, size_t partition) {
    matchers[worker].Match(store.partitions().Take(partition));
  });
}

}  // namespace tieout
