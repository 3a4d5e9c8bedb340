#include "result/examples.h"

#include <algorithm>

namespace tieout {
namespace {

/// The columns and the slices may each keep this many cells of a side.
constexpr size_t kMostExampleCells = 125'000;

std::map<std::string, RowList> RowsByLabel(const BreakdownCounter& by, Side side, const Batch& batch,
                                           const RowList& rows) {
  std::map<std::string, RowList> groups;
  std::string label;
  for (const uint32_t row : rows) {
    by.WriteLabel(side, batch.columns[by.pair()], row, label);
    groups[label].push_back(row);
  }
  return groups;
}

}  // namespace

ExampleKeeper::ExampleKeeper(const Pairing& pairing) : pairing_(&pairing) {
  const size_t width = std::max<size_t>(pairing.slots[kLeft].size(), 1);
  rows_each_ = std::clamp<size_t>(600 / width, 2, 20);
  most_topics_ = std::min<size_t>(kMostExampleCells / width / rows_each_, 1000);
}

template <typename Topic>
SampleKeeper* ExampleKeeper::KeeperOf(std::map<Topic, SampleKeeper>& keepers, const Topic& topic) {
  if (keepers.size() >= most_topics_ && !keepers.contains(topic)) {
    if (keepers.empty() || keepers.rbegin()->first < topic) return nullptr;
    keepers.erase(std::prev(keepers.end()));
  }
  return &keepers.try_emplace(topic, *pairing_, rows_each_, nullptr).first->second;
}

std::optional<Cause> ExampleKeeper::CauseOf(size_t pair, const Both<Batch>& rows, uint32_t row) const {
  const ColumnPair& rules = pairing_->pairs[pair];
  const Value left = rules.reader(kLeft).Read(rows[kLeft].columns[pair], row);
  const Value right = rules.reader(kRight).Read(rows[kRight].columns[pair], row);
  const ChangedLeaf leaf = FindChangedLeaf(rules, left, right);
  const std::optional<Diagnosis> diagnosis = Diagnose(rules, leaf.left, leaf.right);
  return diagnosis ? std::optional(diagnosis->cause) : std::nullopt;
}

void ExampleKeeper::OfferColumn(size_t pair, const std::vector<Cause>& causes, const Both<Batch>& rows,
                                const Comparison& comparison, const RowList& flagged) {
  RowList changed;
  std::ranges::set_intersection(comparison.columns[pair].changed, flagged, std::back_inserter(changed));
  if (changed.empty()) return;
  if (SampleKeeper* keeper = KeeperOf(columns_, {std::nullopt, pair})) keeper->OfferChanged(rows, comparison, changed);
  for (const Cause cause : causes) {
    const ColumnTopic topic = {cause, pair};
    const auto found = columns_.find(topic);
    RowList fitting = changed;
    // Diagnosing costs more than ruling out a row by its key.
    std::erase_if(fitting, [&](uint32_t row) {
      return (found != columns_.end() && !found->second.MayEnter(kLeft, rows[kLeft], row)) ||
             CauseOf(pair, rows, row) != cause;
    });
    if (SampleKeeper* keeper = fitting.empty() ? nullptr : KeeperOf(columns_, topic))
      keeper->OfferChanged(rows, comparison, fitting);
  }
}

void ExampleKeeper::OfferChanged(const BreakdownCounter& by, const Both<Batch>& rows, const Comparison& comparison,
                                 const RowList& flagged) {
  for (const auto& [label, group] : RowsByLabel(by, by.side(), rows[by.side()], flagged)) {
    if (SampleKeeper* keeper = KeeperOf(slices_, {label, Status::kChanged}))
      keeper->OfferChanged(rows, comparison, group);
  }
}

void ExampleKeeper::OfferUnpaired(const BreakdownCounter& by, Side side, const Batch& rows) {
  for (const auto& [label, group] : RowsByLabel(by, side, rows, AllRowsBut({}, rows.rows))) {
    if (SampleKeeper* keeper = KeeperOf(slices_, {label, OnlyOn(side)})) keeper->OfferRows(side, rows, group);
  }
}

void ExampleKeeper::Merge(ExampleKeeper other) {
  const auto merge = [&](auto& own, auto& theirs) {
    for (auto& [topic, kept] : theirs) {
      if (SampleKeeper* keeper = KeeperOf(own, topic)) keeper->Merge(std::move(kept));
    }
  };
  merge(columns_, other.columns_);
  merge(slices_, other.slices_);
}

void ExampleKeeper::Transfer(Archive& archive) {
  const auto transfer = [&]<typename Topic>(std::map<Topic, SampleKeeper>& keepers) {
    std::vector<Topic> topics;
    topics.reserve(keepers.size());
    for (const auto& [topic, keeper] : keepers) topics.push_back(topic);
    archive(topics);
    for (const Topic& topic : topics) archive(*KeeperOf(keepers, topic));
  };
  transfer(columns_);
  transfer(slices_);
}

std::vector<Examples> ExampleKeeper::Finish(const BreakdownCounter* by) {
  std::vector<Examples> all;
  all.reserve(columns_.size() + slices_.size());
  for (auto& [topic, keeper] : columns_)
    all.push_back({.column = pairing_->name(topic.second), .cause = topic.first, .samples = keeper.Finish()});
  for (auto& [topic, keeper] : slices_) all.push_back({.slice = by->ValueOf(topic.first), .samples = keeper.Finish()});
  return all;
}

}  // namespace tieout
