#include "sieve/ledger.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "compare/row_hasher.h"

namespace tieout {

/// Groups the entries of one piece by key. A worker reuses its own.
class Ledger::Table {
 public:
  /// Calls `suspect` for each entry that is not proven, and returns how many pairs are.
  template <typename Suspect>
  uint64_t Judge(const Bucket& piece, bool is_multiset, const Suspect& suspect) {
    const std::vector<std::string_view> blocks = piece.Load(scratch_);
    const size_t entries = piece.bytes() / sizeof(Entry);
    slots_.assign(2 * entries + 1, 0);
    if (groups_.size() <= entries) groups_.resize(entries + entries / 8 + 1);
    if (group_of_.size() < entries) group_of_.resize(entries + entries / 8);
    const std::span groups = std::span(groups_).subspan(1, GroupByKey(blocks));

    uint64_t proven = 0;
    for (Group& group : groups) {
      if (group.balance != 0 || group.left_rows > (is_multiset ? kSpoiled - 1 : 1)) group.left_rows = 0;
      proven += group.left_rows;
    }
    const uint32_t* group = group_of_.data();
    for (const std::string_view block : blocks) {
      for (const Entry& entry : EntriesIn(block)) {
        if (groups_[*group++].left_rows == 0) suspect(entry);
      }
    }
    return proven;
  }

  static std::span<const Entry> EntriesIn(std::string_view block) {
    return {reinterpret_cast<const Entry*>(block.data()), block.size() / sizeof(Entry)};
  }

 private:
  struct Group {
    uint64_t key;
    Hash128 fingerprint;
    /// Counted from the left's rows up and the right's down, so that 0 is a match.
    int32_t balance;
    /// With `kSpoiled` while the group is counted; 0 once it is judged to be suspect.
    uint32_t left_rows;
  };
  static constexpr uint32_t kSpoiled = 1U << 31;

  /// Fills `groups_` from 1 and `group_of_`, and returns how many groups there are.
  size_t GroupByKey(std::span<const std::string_view> blocks) {
    // A slot has a group's number under bits of its key, which spare most visits to other groups.
    constexpr uint32_t kNumberMask = (1U << 24) - 1;
    constexpr size_t kAhead = 16;
    const std::span<uint32_t> slots = slots_;
    Group* const groups = groups_.data();
    uint32_t* group_of = group_of_.data();
    uint32_t count = 0;
    for (size_t block = 0; block < blocks.size(); ++block) {
      const std::span<const Entry> entries = EntriesIn(blocks[block]);
      const char* const next_block = blocks[std::min(block + 1, blocks.size() - 1)].data();
      for (size_t i = 0; i < entries.size(); ++i) {
        // Three steps are under way at once: the entry comes from memory, then its slot, then its group.
        __builtin_prefetch(next_block + i * sizeof(Entry));
        if (i + kAhead < entries.size()) {
          __builtin_prefetch(&slots[SlotOf(entries[i + kAhead].key, slots.size())]);
          __builtin_prefetch(groups + (slots[SlotOf(entries[i + kAhead / 2].key, slots.size())] & kNumberMask));
        }
        const Entry& entry = entries[i];
        const uint32_t tag = static_cast<uint32_t>(entry.key) & ~kNumberMask;
        size_t slot = SlotOf(entry.key, slots.size());
        while (slots[slot] != 0 &&
               ((slots[slot] & ~kNumberMask) != tag || groups[slots[slot] & kNumberMask].key != entry.key)) {
          slot = slot + 1 == slots.size() ? 0 : slot + 1;
        }
        // By kind: a left row, a right row, a pair, a row that was passed on.
        static constexpr std::array<int32_t, 4> kBalance = {1, -1, 0, 0};
        static constexpr std::array<uint32_t, 4> kLeftRows = {1, 0, 1, 0};
        const auto kind = static_cast<size_t>(entry.kind());
        if (slots[slot] == 0) {
          slots[slot] = tag | ++count;
          groups[count] = {.key = entry.key, .fingerprint = entry.fingerprint, .balance = 0, .left_rows = 0};
        }
        Group& group = groups[*group_of++ = slots[slot] & kNumberMask];
        group.balance += kBalance[kind];
        group.left_rows += kLeftRows[kind];
        if (entry.kind() == Kind::kPassed || entry.fingerprint != group.fingerprint) group.left_rows |= kSpoiled;
      }
    }
    Ensure(count <= kNumberMask, "a partition's groups can be numbered");
    return count;
  }

  Buffer scratch_;
  std::vector<uint32_t> slots_;
  std::vector<Group> groups_;
  std::vector<uint32_t> group_of_;
};

Ledger::Ledger(const TablePair& tables, Context& context)
    : context_(&context),
      is_multiset_(tables.pairing->matching == Matching::kMultiset),
      split_counts_{tables.sources[kLeft]->split_count(), tables.sources[kRight]->split_count()},
      entries_(context, Partitions::CountFor(context, tables.EstimateRows() * sizeof(Entry))),
      suspects_(context, std::min<size_t>(std::bit_ceil(split_counts_[kLeft] + split_counts_[kRight]),
                                          Context::kMaxPartitions)) {
  Ensure(std::max(split_counts_[kLeft], split_counts_[kRight]) <= UINT32_MAX >> 2, "a split's number fits an entry");
}

void Ledger::AddSuspect(size_t worker, Side side, RowPlace place) {
  const uint64_t split = place.split + (side == kRight ? split_counts_[kLeft] : 0);
  const size_t partition = split * suspects_.count() / (split_counts_[kLeft] + split_counts_[kRight]);
  Store(suspects_.writer(worker).Append(partition, sizeof(uint64_t)), split << 32 | place.position);
}

void Ledger::Suspect(size_t worker, const Entry& entry) {
  if (entry.kind() == Kind::kPassed) return;
  AddSuspect(worker, entry.kind() == Kind::kRightRow ? kRight : kLeft, entry.place());
  if (entry.kind() != Kind::kPair) return;
  AddSuspect(worker, kRight,
             {.split = static_cast<uint32_t>(entry.fingerprint.low),
              .position = static_cast<uint32_t>(entry.fingerprint.high)});
}

void Ledger::JoinEntries(Collector& collector) {
  std::vector<Table> tables(context_->threads());
  context_->RunStage("join fingerprints", entries_.count(), [&](size_t worker, size_t partition) {
    const auto suspect = [&](const Entry& entry) { Suspect(worker, entry); };
    SplitToFit(
        *context_, entries_.Take(partition), [](const char* /*entry*/) { return sizeof(Entry); },
        [&](const Bucket& piece) {
          context_->progress().AddRows(piece.bytes() / sizeof(Entry));
          if (piece.bytes() <= context_->partition_limit()) {
            collector.AddIdentical(worker, tables[worker].Judge(piece, is_multiset_, suspect));
          } else {
            piece.ForEachBlock(
                [&](std::string_view block) { std::ranges::for_each(Table::EntriesIn(block), suspect); });
          }
        });
  });
}

void Ledger::ForEachSuspectSplit(const std::function<void(size_t, Side, size_t, std::span<const uint32_t>)>& visit) {
  context_->RunStage("fetch suspects", suspects_.count(), [&](size_t worker, size_t partition) {
    std::vector<uint64_t> places = suspects_.Take(partition).Values<uint64_t>();
    std::ranges::sort(places);
    RowList positions;
    for (size_t i = 0; i < places.size(); ++i) {
      const uint64_t split = places[i] >> 32;
      positions.push_back(static_cast<uint32_t>(places[i]));
      if (i + 1 < places.size() && places[i + 1] >> 32 == split) continue;
      const Side side = split < split_counts_[kLeft] ? kLeft : kRight;
      visit(worker, side, split - (side == kRight ? split_counts_[kLeft] : 0), positions);
      positions.clear();
    }
  });
}

}  // namespace tieout
