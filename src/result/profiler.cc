#include "result/profiler.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace tieout {
namespace {

constexpr size_t kListedSets = 128;
/// The describers of a column with many values take about this much memory.
constexpr uint64_t kBytesPerColumn = 300'000;
/// A finished `ColumnDelta` of numbers takes about this much memory.
constexpr uint64_t kBytesPerSummary = 8000;

template <typename T>
void MergeEach(std::vector<T>& into, std::vector<T> from) {
  into.resize(std::max(into.size(), from.size()));
  for (size_t i = 0; i < from.size(); ++i) into[i].Merge(std::move(from[i]));
}

}  // namespace

Profiler::Profiler(const Pairing& pairing, ResultBudget& budget, Context& context)
    : pairing_(&pairing),
      context_(&context),
      empty_share_(&budget, ResultBudget::Part::kProfile),
      columns_(pairing.compared_end - pairing.keys),
      reserved_(context.pool().Allocate(std::min(columns_ * kBytesPerColumn, context.pool().room() / 4 * 3))),
      codecs_(CodecsFor(pairing)),
      locals_(context.threads(), {.equal = {}, .unpaired = {}, .share = empty_share_}),
      changed_(context, Context::kMaxPartitions / 4) {
  for (Local& local : locals_) {
    for (const Side side : kSides) {
      local.equal[side].columns.resize(columns_);
      local.unpaired[side].columns.resize(columns_);
    }
  }
}

void Profiler::Describe(Side side, const Batch& rows, const RowList& picked, bool relaxed_only,
                        RowsDescriber& describer, ResultBudget::Share& share) const {
  describer.count += picked.size();
  for (size_t i = 0; i < columns_; ++i) {
    const size_t pair = pairing_->keys + i;
    if (relaxed_only && !pairing_->pairs[pair].relaxations().any()) continue;
    Describer& column = describer.columns[i];
    const uint64_t others = share.bytes() - column.bytes();
    column.AddColumn(pairing_->pairs[pair].reader(side), rows.columns[pair].Take(picked));
    share.Set(others + column.bytes());
  }
}

void Profiler::AddUnpaired(size_t worker, Side side, const Batch& rows) {
  Describe(side, rows, AllRowsBut({}, rows.rows), false, locals_[worker].unpaired[side], locals_[worker].share);
}

void Profiler::AddPairs(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) {
  const RowList equal = AllRowsBut(changed, rows[kLeft].rows);
  Both<Buffer> encoded;
  Both<const char*> next = {};
  for (const Side side : kSides) {
    Describe(side, rows[side], equal, side == kRight, locals_[worker].equal[side], locals_[worker].share);
    encoded[side] = codecs_[side].Encode(rows[side].Take(changed), std::vector<uint64_t>(changed.size()));
    next[side] = encoded[side].data();
  }
  for (const uint32_t row : changed) {
    const std::array parts = {masks.Of(row), RowRecord(next[kLeft]).whole(), RowRecord(next[kRight]).whole()};
    char* to = changed_.writer(worker).Append(changed_.Of(TextHash()(parts[0])),
                                              parts[0].size() + parts[1].size() + parts[2].size());
    for (const std::string_view part : parts) to += part.copy(to, part.size());
    next = {parts[1].end(), parts[2].end()};
  }
}

void Profiler::DescribeChanged(std::string_view mask, const Both<std::vector<RowRecord>>& records, Deltas& deltas,
                               ResultBudget::Share& share) const {
  const Both<Batch> rows = {codecs_[kLeft].Decode(records[kLeft]), codecs_[kRight].Decode(records[kRight])};
  if (deltas.empty()) share.Set(share.bytes() + columns_ * DeltaDescriber().bytes());
  deltas.resize(columns_);
  for (size_t i = 0; i < columns_; ++i) {
    const size_t pair = pairing_->keys + i;
    const auto read = [&](Side side, size_t row) {
      return pairing_->pairs[pair].reader(side).Read(rows[side].columns[pair], row);
    };
    const uint64_t others = share.bytes() - deltas[i].bytes();
    for (size_t row = 0; row < rows[kLeft].rows; ++row)
      deltas[i].Add(read(kLeft, row), read(kRight, row), ChangeMasks::Has(mask, pair));
    share.Set(others + deltas[i].bytes());
  }
}

std::vector<std::string> Profiler::Listed(const ChangeSetCounter::Ranked& ranked) {
  return {ranked.masks.begin(), ranked.masks.begin() + std::min<ptrdiff_t>(std::ssize(ranked.masks), kListedSets)};
}

void Profiler::DrainChanged(const std::vector<std::string>& listed,
                            const std::function<void(const std::string&, Deltas)>& visit) {
  const std::set<std::string_view> is_listed(listed.begin(), listed.end());
  const size_t mask_size = (pairing_->compared_end + 7) / 8;
  context_->RunStage("profile changed rows", changed_.count(), [&](size_t /*worker*/, size_t partition) {
    std::map<std::string, Deltas> by_set;
    ResultBudget::Share share = empty_share_;
    changed_.Take(partition).ForEachBlock([&](std::string_view block) {
      context_->CheckInterrupt();
      std::map<std::string_view, Both<std::vector<RowRecord>>> by_mask;
      for (const char* at = block.begin(); at != block.end();) {
        auto& records = by_mask[{at, mask_size}];
        at += mask_size;
        for (const Side side : kSides) at += records[side].emplace_back(at).size();
      }
      for (const auto& [mask, records] : by_mask) {
        DescribeChanged(mask, records, by_set[std::string(is_listed.contains(mask) ? mask : "")], share);
        context_->progress().AddRows(records[kLeft].size());
      }
    });
    for (auto& [mask, deltas] : by_set) visit(mask, std::move(deltas));
  });
  for (auto& [mask, deltas] : std::exchange(loaded_, {})) visit(mask, std::move(deltas));
}

void Profiler::DescribeChangeSets(const ChangeSetCounter::Ranked& ranked, Deltas& all, Profile& profile) {
  const std::vector<std::string> listed = Listed(ranked);
  for (size_t rank = 0; rank < ranked.sets.size(); ++rank) {
    if (rank <= listed.size())
      profile.change_sets.push_back(
          {.changed_columns = {}, .is_remainder = rank == listed.size(), .count = 0, .by_column = {}});
    if (rank < listed.size()) profile.change_sets.back().changed_columns = ranked.sets[rank].columns;
    profile.change_sets.back().count += ranked.sets[rank].rows;
  }

  Deltas remainder;
  std::mutex merging;
  ResultBudget::Share summaries = empty_share_;
  DrainChanged(listed, [&](const std::string& mask, Deltas deltas) {
    const auto rank = static_cast<size_t>(std::ranges::find(listed, mask) - listed.begin());
    if (rank < listed.size()) profile.change_sets[rank].by_column = Summarize(deltas);
    const std::scoped_lock lock(merging);
    if (rank < listed.size()) summaries.Set(summaries.bytes() + columns_ * kBytesPerSummary);
    MergeEach(rank < listed.size() ? all : remainder, std::move(deltas));
  });
  if (!remainder.empty()) profile.change_sets.back().by_column = Summarize(remainder);
  MergeEach(all, std::move(remainder));
}

void Profiler::Local::Merge(Local other) {
  for (const auto part : {&Local::equal, &Local::unpaired}) {
    for (const Side side : kSides) {
      (this->*part)[side].count += (other.*part)[side].count;
      MergeEach((this->*part)[side].columns, std::move((other.*part)[side].columns));
    }
  }
}

Profiler::Local& Profiler::MergeLocals() {
  for (; locals_.size() > 1; locals_.pop_back()) locals_[0].Merge(std::move(locals_.back()));
  return locals_[0];
}

void Profiler::Transfer(Archive& archive, const std::vector<std::string>& listed) {
  std::map<std::string, Deltas> by_set;
  if (!archive.is_loading()) {
    std::mutex merging;
    DrainChanged(listed, [&](const std::string& mask, Deltas deltas) {
      const std::scoped_lock lock(merging);
      MergeEach(by_set[mask], std::move(deltas));
    });
    Local& total = MergeLocals();
    return archive(total.equal, total.unpaired, by_set);
  }
  Local other{.equal = {}, .unpaired = {}, .share = empty_share_};
  archive(other.equal, other.unpaired, by_set);
  locals_[0].Merge(std::move(other));
  for (auto& [mask, deltas] : by_set) MergeEach(loaded_[mask], std::move(deltas));
}

Profile::Rows Profiler::Summarize(Side side, const RowsDescriber& describer) const {
  Profile::Rows rows{.count = describer.count, .by_column = {}};
  for (size_t i = 0; i < columns_; ++i) {
    const Slot& slot = pairing_->slots[side][pairing_->keys + i];
    rows.by_column.push_back(describer.columns[i].Finish(slot.reader.value_type(), slot.masked));
  }
  return rows;
}

std::vector<ColumnDelta> Profiler::Summarize(const Deltas& deltas) const {
  std::vector<ColumnDelta> summaries;
  summaries.reserve(deltas.size());
  for (size_t i = 0; i < deltas.size(); ++i) summaries.push_back(deltas[i].Finish(*pairing_, pairing_->keys + i));
  return summaries;
}

Profile Profiler::Finish(const ChangeSetCounter::Ranked& ranked) {
  const Local& total = MergeLocals();
  Profile profile;
  Deltas all(columns_);
  for (size_t i = 0; i < columns_; ++i) {
    const size_t pair = pairing_->keys + i;
    profile.columns.push_back(pairing_->name(pair));
    const Side right = pairing_->pairs[pair].relaxations().any() ? kRight : kLeft;
    all[i].AddEqual({total.equal[kLeft].columns[i], total.equal[right].columns[i]}, total.equal[kLeft].count);
  }
  DescribeChangeSets(ranked, all, profile);
  profile.by_column = Summarize(all);
  profile.equal_rows = Summarize(kLeft, total.equal[kLeft]);
  for (const Side side : kSides) profile.unpaired[side] = Summarize(side, total.unpaired[side]);
  return profile;
}

}  // namespace tieout
