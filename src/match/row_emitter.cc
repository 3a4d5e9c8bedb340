#include "match/row_emitter.h"

#include <algorithm>

namespace tieout {

RowEmitter::RowEmitter(const Pairing& pairing, Collector& collector, Context& context, size_t worker)
    : pairing_(&pairing),
      collector_(&collector),
      context_(&context),
      worker_(worker),
      // Decoding visits each record once for every column, so all of a batch's records should stay in cache.
      batch_rows_(std::min(context.tuning().batch_rows, std::max<size_t>(8192 / pairing.pairs.size(), 64))),
      codecs_(CodecsFor(pairing)),
      trusts_bytes_(pairing.rows_stored_alike() && !collector.needs_every_row()) {}

void RowEmitter::Pair(RowRecord left, RowRecord right, uint64_t times) {
  if (trusts_bytes_ && left.cells() == right.cells()) return collector_->AddIdentical(worker_, times);
  for (uint64_t i = 0; i < times; ++i) {
    waiting_[kLeft].paired.push_back(left);
    Queue(waiting_[kRight].paired, right, 1);
  }
}

void RowEmitter::Unpaired(RowRecord row, KeyCompany company, uint64_t times) {
  Queue(waiting_[row.side()].unpaired[static_cast<size_t>(company)], row, times);
}

void RowEmitter::Ignored(RowRecord row, uint64_t times) { Queue(waiting_[row.side()].ignored, row, times); }

void RowEmitter::RepeatedKey(RowRecord example, uint64_t rows) {
  waiting_[example.side()].repeated_key_rows += rows;
  Queue(waiting_[example.side()].repeated_keys, example, 1);
}

void RowEmitter::Queue(std::vector<RowRecord>& queue, RowRecord row, uint64_t times) {
  for (uint64_t i = 0; i < times; ++i) {
    queue.push_back(row);
    if (queue.size() >= batch_rows_) Flush();
  }
}

void RowEmitter::FlushPairs() {
  if (waiting_[kLeft].paired.empty()) return;
  const Both<Batch> rows = {codecs_[kLeft].Decode(waiting_[kLeft].paired),
                            codecs_[kRight].Decode(waiting_[kRight].paired)};
  const Comparison comparison = Comparison::Of(*pairing_, rows);
  const RowList collisions = comparison.RowsChangedBefore(pairing_->identity_end());
  if (collisions.empty()) {
    collector_->AddPairs(worker_, rows, comparison);
  } else {
    const RowList partners = AllRowsBut(collisions, rows[kLeft].rows);
    const Both<Batch> kept = {rows[kLeft].Take(partners), rows[kRight].Take(partners)};
    collector_->AddPairs(worker_, kept, Comparison::Of(*pairing_, kept));
  }
  for (Waiting& waiting : waiting_) {
    for (const uint32_t row : collisions) collisions_.push_back(waiting.paired[row]);
    waiting.paired.clear();
  }
}

void RowEmitter::Flush() {
  context_->CheckInterrupt();
  FlushPairs();
  for (const Side side : kSides) {
    Waiting& waiting = waiting_[side];
    const auto drain = [&](std::vector<RowRecord>& queue, size_t columns, const auto& collect) {
      if (!queue.empty()) collect(codecs_[side].Decode(queue, columns));
      queue.clear();
    };
    for (const KeyCompany company : {KeyCompany::kNone, KeyCompany::kRepeated, KeyCompany::kContested}) {
      drain(waiting.unpaired[static_cast<size_t>(company)], SIZE_MAX,
            [&](const Batch& rows) { collector_->AddUnpaired(worker_, side, rows, company); });
    }
    drain(waiting.ignored, SIZE_MAX, [&](const Batch& rows) { collector_->AddIgnored(worker_, side, rows); });
    drain(waiting.repeated_keys, pairing_->keys, [&](const Batch& keys) {
      collector_->AddRepeatedKeys(worker_, side, keys, std::exchange(waiting.repeated_key_rows, 0));
    });
  }
}

}  // namespace tieout
