#include "sieve/ledger.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/hash_index.h"

namespace tieout {

/// Groups the entries of one piece by key. A worker reuses its own.
class Ledger::Table {
 public:
  /// Calls `suspect` for each entry that is not proven, and returns how many pairs are.
  template <typename Suspect>
  uint64_t Judge(const Bucket& piece, bool is_multiset, const Suspect& suspect) {
    const std::vector<std::string_view> blocks = piece.Load(scratch_);
    const size_t entries = piece.bytes() / sizeof(Entry);
    index_.Reset(entries);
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
    Hash128 fingerprint;
    uint64_t key;
    /// This is the number of left rows minus the number of right rows.
    int32_t balance;
    /// Counts the left rows. `kSpoiled` is added if the rows differ, and it becomes 0 once the group is judged suspect.
    uint32_t left_rows;
  };
  static constexpr uint32_t kSpoiled = 1U << 31;

  /// Fills `groups_` from 1 and `group_of_`, and returns how many groups there are.
  size_t GroupByKey(std::span<const std::string_view> blocks) {
    constexpr size_t kAhead = 16;
    Group* const groups = groups_.data();
    uint32_t* group_of = group_of_.data();
    uint32_t count = 0;
    for (size_t block = 0; block < blocks.size(); ++block) {
      const std::span<const Entry> entries = EntriesIn(blocks[block]);
      const char* const next_block = blocks[std::min(block + 1, blocks.size() - 1)].data();
      for (size_t i = 0; i < entries.size(); ++i) {
        // The entry, its slot and its group each come from memory, so all three are fetched ahead.
        __builtin_prefetch(next_block + i * sizeof(Entry));
        if (i + kAhead < entries.size()) {
          index_.Prefetch(entries[i + kAhead].key);
          __builtin_prefetch(groups + index_.Peek(entries[i + kAhead / 2].key));
        }
        const Entry& entry = entries[i];
        const uint64_t number =
            index_.Insert(entry.key, count + 1, [&](uint64_t group) { return groups[group].key == entry.key; });
        // These tables are indexed by `Kind`.
        static constexpr std::array<int32_t, 4> kBalance = {1, -1, 0, 0};
        static constexpr std::array<uint32_t, 4> kLeftRows = {1, 0, 1, 0};
        const auto kind = static_cast<size_t>(entry.kind());
        if (number > count)
          groups[++count] = {.fingerprint = entry.fingerprint, .key = entry.key, .balance = 0, .left_rows = 0};
        Group& group = groups[*group_of++ = static_cast<uint32_t>(number)];
        group.balance += kBalance[kind];
        group.left_rows += kLeftRows[kind];
        if (entry.kind() == Kind::kPassed || entry.fingerprint != group.fingerprint) group.left_rows |= kSpoiled;
      }
    }
    return count;
  }

  Buffer scratch_;
  HashIndex index_;
  std::vector<Group> groups_;
  std::vector<uint32_t> group_of_;
};

Ledger::Ledger(const TablePair& tables, Suspects& suspects, Context& context)
    : context_(&context),
      is_multiset_(tables.pairing->matching == Matching::kMultiset),
      entries_(context, Partitions::CountFor(context, tables.EstimateRows() * sizeof(Entry))),
      suspects_(&suspects) {}

void Ledger::Suspect(size_t worker, const Entry& entry) {
  if (entry.kind() == Kind::kPassed) return;
  suspects_->Add(worker, entry.kind() == Kind::kRightRow ? kRight : kLeft, entry.place());
  if (entry.kind() == Kind::kPair)
    suspects_->Add(worker, kRight, std::bit_cast<RowPlace>(static_cast<uint64_t>(entry.fingerprint)));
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

}  // namespace tieout
