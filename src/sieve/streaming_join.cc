#include "sieve/streaming_join.h"

#include <algorithm>
#include <atomic>

#include "base/file.h"
#include "base/text.h"
#include "sieve/resident_table.h"

namespace tieout {
namespace {

// These marks on a resident record say what the streamed side did with its key. The lowest bit is the record's side.
/// The pass over the streamed side's keys has met it.
constexpr uint8_t kCounted = 2;
/// A streamed row has claimed it. Unless another mark is set too, that row is its partner and the two are done.
constexpr uint8_t kClaimed = 4;
/// The row must go to the matcher, and every streamed row with its key goes to the store.
constexpr uint8_t kSuspect = 8;
/// A second streamed row came after the first had been proven identical, so that one must be read again too.
constexpr uint8_t kClaimedTwice = 16;
/// The row and the one that claimed it go to the matcher, which makes a sample of them or tells their keys apart.
constexpr uint8_t kWithheld = 32;

/// Holds what a record needs in place of the columns that it does not carry.
struct [[gnu::packed]] Stub {
  /// This covers the steady columns. If nothing is carried, an identical streamed row overwrites it with its own place.
  Hash128 fingerprint;
  uint64_t place;
};

/// Lists the resident side's slots whose cells the records carry.
std::vector<size_t> CarriedSlots(const Pairing& pairing, const std::vector<size_t>& steady, bool has_observers) {
  if (steady.size() == pairing.compared_end) return {};
  std::vector<size_t> slots = SlotsBefore(pairing.slots[kRight].size());
  std::erase_if(slots, [&](size_t slot) {
    const bool is_steady = std::ranges::binary_search(steady, slot);
    // Observers see whole rows. A steady cell can be borrowed from the partner only if it is stored alike.
    if (has_observers || steady.empty()) return is_steady && pairing.pairs[slot].stored_alike();
    return is_steady || slot >= pairing.compared_end;
  });
  return slots;
}

class StreamingJoin {
 public:
  StreamingJoin(const TablePair& tables, const std::vector<size_t>& steady, Side streamed, const SieveOutput& output,
                Context& context)
      : tables_(tables),
        pairing_(tables.pairing),
        output_(output),
        context_(&context),
        fingerprinter_(tables, {.pairs = steady}, context),
        has_stubs_(!steady.empty()),
        has_whole_pairs_(!has_stubs_ || output.collector->has_observers()),
        carried_(CarriedSlots(*pairing_, steady, output.collector->has_observers())),
        // The collector orders and groups pairs by their left rows, so those must be the whole ones.
        streamed_(carried_.empty() ? streamed : kLeft),
        resident_(Other(streamed_)),
        codec_(RecordWidths(), resident_),
        table_(context),
        withheld_(context.threads(), output.collector->NewSampleKeeper()) {}

  bool Run() {
    if (!LoadResidentSide()) return false;
    context_->progress().Remark(Describe());
    table_.Index(kSuspect);
    // Pairs go to the collector on the guess that no streamed key repeats. Rows that observers have seen cannot be
    // taken back, so for them the repeats are found first.
    if (!carried_.empty() && output_.collector->has_observers()) MarkRepeatedStreamedKeys();
    if (!Stream()) {
      StartOver();
      MarkRepeatedStreamedKeys();
      if (!Stream()) FailChanged(tables_.sources[streamed_]->name());
    }
    table_.Drain([&](size_t worker, std::string_view block) { PassOnLeftovers(worker, block); });
    return true;
  }

 private:
  using Visitor = std::function<void(size_t worker, size_t split, const SourceBatch&, const Fingerprints&)>;

  /// A record's columns are the carried ones, and then its stub if it has one.
  std::vector<uint32_t> RecordWidths() const {
    std::vector<uint32_t> widths;
    widths.reserve(carried_.size() + 1);
    for (const size_t slot : carried_) widths.push_back(pairing_->slots[resident_][slot].reader.stored.width);
    if (has_stubs_) widths.push_back(sizeof(Stub));
    return widths;
  }

  Stub& StubOf(RowRecord record) const {
    return *reinterpret_cast<Stub*>(const_cast<char*>(record.data()) + codec_.OffsetOf(carried_.size()));
  }

  std::string Describe() const {
    const std::string join = fmt::format("the {} table streamed past the {}'s ", NameOf(streamed_), NameOf(resident_));
    if (!has_stubs_) return join + "whole rows";
    if (carried_.empty()) return join + "fingerprints of cells";
    return join + "fingerprints of cells, which carried " + Counted(carried_.size(), "column");
  }

  void ScanSide(std::string_view verb, Side side, const Fingerprinter& fingerprinter, const std::vector<size_t>& slots,
                const Visitor& visit) {
    const auto scan = [&](size_t worker, size_t split) {
      if (is_stopped_) return;
      fingerprinter.Scan(side, split, slots, [&](const SourceBatch& batch, const Fingerprints& prints) {
        context_->progress().AddRows(batch.rows);
        visit(worker, split, batch, prints);
      });
    };
    context_->RunStage(fmt::format("{} {}", verb, NameOf(side)), tables_.sources[side]->split_count(), scan);
  }

  /// Returns false as soon as the rows so far show that all of them would not fit.
  bool LoadResidentSide() {
    // A quarter of the pool is left for the rows that go to the store.
    const uint64_t budget = context_->tuning().streaming_join ? UINT64_MAX : context_->pool().room() / 4 * 3;
    const uint64_t expected_rows = tables_.sources[resident_]->EstimateRows();
    std::atomic<uint64_t> all_rows = 0;
    std::atomic<uint64_t> all_bytes = 0;
    ScanSide("read", resident_, fingerprinter_, carried_,
             [&](size_t worker, size_t split, const SourceBatch& batch, const Fingerprints& prints) {
               const Batch columns = RecordColumns(static_cast<uint32_t>(split), batch, prints);
               const std::vector<size_t> sizes = codec_.Sizes(columns);
               const uint64_t rows = all_rows += batch.rows;
               const uint64_t bytes = all_bytes += ResidentTable::BytesFor(sizes);
               if (bytes > budget || bytes / rows > budget / std::max(expected_rows, rows)) is_stopped_ = true;
               if (!is_stopped_) codec_.EncodeAt(columns, prints.keys, sizes, table_.Allocate(worker, sizes));
             });
    return !is_stopped_;
  }

  Batch RecordColumns(uint32_t split, const SourceBatch& batch, const Fingerprints& prints) const {
    Batch columns{.rows = batch.rows, .columns = {}};
    for (const size_t slot : carried_) columns.columns.push_back(batch.columns[slot]);
    if (!has_stubs_) return columns;
    Stub* const stubs = columns.columns.emplace_back(batch.rows, sizeof(Stub)).values.as<Stub>();
    for (size_t row = 0; row < batch.rows; ++row) {
      const RowPlace place{.split = split, .position = batch.positions[row]};
      stubs[row] = {.fingerprint = prints.rows[row], .place = std::bit_cast<uint64_t>(place)};
    }
    return columns;
  }

  /// Returns false if it met a key that was already paired.
  bool Stream() {
    ScanSide("stream", streamed_, fingerprinter_, SlotsBefore(pairing_->slots[streamed_].size()),
             [&](size_t worker, size_t split, const SourceBatch& batch, const Fingerprints& prints) {
               JoinBatch(worker, static_cast<uint32_t>(split), batch, prints);
             });
    return !is_stopped_;
  }

  /// Takes back all that was streamed. Records that have become suspects may stay so.
  void StartOver() {
    context_->progress().Remark("the stream began again, since a key repeats");
    is_stopped_ = false;
    output_.collector->Clear();
    output_.store->Clear();
    table_.Unmark(kClaimed | kWithheld);
    std::ranges::fill(withheld_, output_.collector->NewSampleKeeper());
  }

  void MarkRepeatedStreamedKeys() {
    ScanSide("read the keys of", streamed_, Fingerprinter(tables_, {}, *context_), SlotsBefore(pairing_->keys),
             [&](size_t /*worker*/, size_t /*split*/, const SourceBatch& /*batch*/, const Fingerprints& prints) {
               for (const RowRecord record : table_.Find(prints.keys)) {
                 if (record.data() != nullptr && (record.Mark(kCounted) & kCounted) != 0) record.Mark(kSuspect);
               }
             });
  }

  /// Returns whether a streamed row is the first to find its record, and is identical to it in the steady columns.
  bool Claim(RowRecord record, Hash128 fingerprint) {
    if (record.data() == nullptr) return false;
    const uint8_t marks = record.Mark(kClaimed);
    if ((marks & kSuspect) != 0) return false;
    if ((marks & kClaimed) != 0) {
      if (carried_.empty()) {
        record.Mark(kClaimedTwice);
      } else {
        is_stopped_ = true;
      }
      return false;
    }
    if (!has_stubs_ || StubOf(record).fingerprint == fingerprint) return true;
    record.Mark(kSuspect);
    return false;
  }

  void JoinBatch(size_t worker, uint32_t split, const SourceBatch& batch, const Fingerprints& prints) {
    const auto place_of = [&](uint32_t row) { return RowPlace{.split = split, .position = batch.positions[row]}; };
    const std::vector<RowRecord> records = table_.Find(prints.keys);
    RowList unpaired;
    for (uint32_t row = 0; row < batch.rows; ++row) {
      if (!Claim(records[row], prints.rows[row])) {
        unpaired.push_back(row);
      } else if (carried_.empty()) {
        StubOf(records[row]).fingerprint = std::bit_cast<uint64_t>(place_of(row));
      }
    }
    if (!carried_.empty()) CollectPairs(worker, batch, records, unpaired);
    if (!unpaired.empty()) output_.store->Add(worker, streamed_, batch.Take(unpaired));
  }

  /// Lines up streamed rows with their records. Unless whole pairs are needed, it fills in only the columns that the
  /// collector reads when it takes no samples.
  Both<Batch> LineUp(const Batch& batch, const std::vector<RowRecord>& records, const RowList& paired) const {
    std::vector<RowRecord> partners(paired.size());
    for (size_t i = 0; i < paired.size(); ++i) partners[i] = records[paired[i]];
    Batch cells = codec_.Decode(partners, carried_.size());
    Both<Batch> rows;
    const BreakdownCounter* breakdown = output_.collector->breakdown();
    rows[kLeft] = {.rows = paired.size(), .columns = std::vector<Column>(batch.columns.size())};
    for (size_t slot = 0; slot < batch.columns.size(); ++slot) {
      const bool is_needed = has_whole_pairs_ || slot < pairing_->keys || std::ranges::binary_search(carried_, slot) ||
                             (breakdown != nullptr && slot == breakdown->pair());
      if (!is_needed) continue;
      rows[kLeft].columns[slot] = paired.size() == batch.rows ? batch.columns[slot] : batch.columns[slot].Take(paired);
    }
    rows[kRight] = rows[kLeft];
    rows[kRight].columns.resize(pairing_->slots[kRight].size());
    for (size_t i = 0; i < carried_.size(); ++i) rows[kRight].columns[carried_[i]] = std::move(cells.columns[i]);
    return rows;
  }

  /// Compares the carried columns of the rows that claimed a record, and hands the pairs to the collector. It adds to
  /// `unpaired` the rows that must go to the matcher after all.
  void CollectPairs(size_t worker, const Batch& batch, const std::vector<RowRecord>& records, RowList& unpaired) {
    bool has_withheld = false;
    while (true) {
      const RowList paired = AllRowsBut(unpaired, batch.rows);
      const Both<Batch> rows = LineUp(batch, records, paired);
      const Comparison comparison = Comparison::Of(*pairing_, rows, carried_);
      const auto in_batch = [&](RowList pairs) {
        for (uint32_t& pair : pairs) pair = paired[pair];
        return pairs;
      };
      // Different keys may share a hash.
      RowList refused = in_batch(comparison.RowsChangedBefore(pairing_->keys));
      if (refused.empty() && !has_whole_pairs_ && !has_withheld) {
        // A sample shows every column of both rows, so a pair that could become one is left to the matcher.
        const RowList changed = in_batch(comparison.RowsChangedBefore(pairing_->compared_end));
        refused = withheld_[worker].OfferRows(kLeft, batch, changed);
        has_withheld = true;
      }
      if (refused.empty()) return output_.collector->AddPairs(worker, rows, comparison, has_whole_pairs_);
      for (const uint32_t row : refused) records[row].Mark(kWithheld);
      unpaired.insert(unpaired.end(), refused.begin(), refused.end());
      std::ranges::sort(unpaired);
    }
  }

  void PassOnLeftovers(size_t worker, std::string_view block) const {
    uint64_t done = 0;
    ForEachRecord(block, [&](RowRecord record) {
      const int marks = record.marks() & (kClaimed | kSuspect | kClaimedTwice | kWithheld);
      if (marks == kClaimed) {
        ++done;
      } else if (!has_stubs_) {
        output_.store->Add(worker, record);
      } else {
        const Stub stub = StubOf(record);
        output_.suspects->Add(worker, resident_, std::bit_cast<RowPlace>(uint64_t{stub.place}));
        if (marks == (kClaimed | kClaimedTwice))
          output_.suspects->Add(worker, streamed_, std::bit_cast<RowPlace>(static_cast<uint64_t>(stub.fingerprint)));
      }
    });
    if (carried_.empty()) output_.collector->AddIdentical(worker, done);
  }

  TablePair tables_;
  const Pairing* pairing_;
  SieveOutput output_;
  Context* context_;
  Fingerprinter fingerprinter_;
  bool has_stubs_;
  /// Is true if the pairs that go to the collector have every column of both rows.
  bool has_whole_pairs_;
  std::vector<size_t> carried_;
  Side streamed_;
  Side resident_;
  RowCodec codec_;
  ResidentTable table_;
  /// Holds, for each worker, the first changed rows that it left to the matcher.
  std::vector<SampleKeeper> withheld_;
  /// Is set when the current scan is of no more use.
  std::atomic<bool> is_stopped_ = false;
};

}  // namespace

bool JoinByStreaming(const TablePair& tables, const std::vector<size_t>& steady, Side streamed,
                     const SieveOutput& output, Context& context) {
  // Without a key, rows repeat as a matter of course, and reading the keys first would be reading everything twice.
  if (tables.pairing->keyless() || !context.tuning().streaming_join.value_or(!context.pool().full())) return false;
  return StreamingJoin(tables, steady, streamed, output, context).Run();
}

}  // namespace tieout
