#include "checksum/checksum_sieve.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "checksum/bucket_comparison.h"

namespace tieout {
namespace {

/// A bucket's sum costs about as many bytes as a row's checksum. With this many rows in each, the sums cost as much as
/// the checksums do when one row in 10,000 differs.
constexpr uint64_t kRowsPerBucket = 100;
/// A statement that lists this many keys stays under a megabyte.
constexpr size_t kKeysAtOnce = 40'000;

/// Returns a prime, so that keys with a stride, such as multiples of 10, spread over all buckets.
uint32_t BucketCountFor(uint64_t rows, uint64_t memory_limit) {
  const uint64_t most = std::clamp<uint64_t>(memory_limit / 512, 1000, 1'000'000);
  auto count = static_cast<uint32_t>(std::clamp<uint64_t>(rows / kRowsPerBucket, 31, most));
  for (uint32_t divisor = 2; divisor * divisor <= count; ++divisor) {
    if (count % divisor != 0) continue;
    ++count;
    divisor = 1;
  }
  return count;
}

class ChecksumSieve {
 public:
  ChecksumSieve(const ChecksumRequest& request, ChecksumPlan plan, Context& context)
      : request_(&request), pairing_(request.pairing), plan_(std::move(plan)), context_(&context) {
    for (const Side side : kSides) {
      plan_.recipes[side].salt = fmt::format("{:016x}", context.seed());
      if (server(side) != nullptr) continue;
      Fetch(side, request.fetches[side]);
      lists_[side].push_back(HashLikeServer(source(side), side, plan_, *pairing_, context));
      if (!plan_.unhashed.empty())
        lists_[side].push_back(HashOtherColumns(source(side), side, plan_, *pairing_, context));
    }
  }

  /// Returns nothing if too many rows differ. Throws if a server fails.
  std::optional<SievedRows> Run() {
    const std::optional<Side> searched = SideToSearchForRepeats();
    Prepare();
    if (!LooksPromising()) return std::nullopt;
    const std::vector<uint32_t> unequal = UnequalBuckets(searched);
    if (unequal.size() > most_suspects_) return std::nullopt;
    context_->progress().Begin("compare checksums", 0);
    BucketComparison compared = BucketComparison::Of(lists_, unequal, most_suspects_, *context_);
    if (std::ranges::max(compared.suspect_rows) > most_suspects_) return std::nullopt;
    sieved_.identical_pairs += compared.proven_pairs;

    context_->progress().Begin("fetch", 0);
    ForEachSide([&](Side side) {
      RequireRows(side, sieved_.identical_pairs + compared.suspect_rows[side], rows_[side]);
      server(side) != nullptr ? CopySuspects(side, compared.suspects[side])
                              : PickSuspects(side, compared.suspects[side]);
    });
    if (const Side side = request_->whole_side; request_->whole_pair && server(side) != nullptr)
      sieved_.whole_column = server(side)->CopyColumns({pairing_->slots[side][*request_->whole_pair].field});
    context_->progress().Remark(fmt::format(
        "checksums proved {} identical, and left {} and {} to compare; {} of {} buckets were opened",
        Counted(sieved_.identical_pairs, "pair"), WithCommas(compared.suspect_rows[kLeft]),
        Counted(compared.suspect_rows[kRight], "row"), WithCommas(unequal.size()), WithCommas(bucket_count())));
    return std::move(sieved_);
  }

  void FetchHeads() {
    ForEachSide([&](Side side) {
      FetchRequest head = request_->fetches[side];
      head.limit = request_->head_rows;
      source(side).Fetch(head);
    });
  }

  void DropSnapshots() {
    for (RemoteTable* table : plan_.servers) {
      if (table != nullptr) table->DropSnapshot();
    }
  }

 private:
  RemoteTable* server(Side side) const { return plan_.servers[side]; }
  TransformedSource& source(Side side) const { return *request_->inputs->transformed[side]; }
  uint32_t bucket_count() const { return plan_.recipes[kLeft].buckets; }

  void ForEachSide(const std::function<void(Side)>& work) {
    context_->ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) { work(kSides[side]); });
  }

  void Fetch(Side side, const FetchRequest& request) {
    if (!source(side).NeedsFetch()) return;
    context_->progress().Begin("fetch", 0);
    source(side).Fetch(request);
  }

  /// A warehouse has no snapshot that spans statements, and a query may give other rows each time.
  void RequireRows(Side side, uint64_t rows, uint64_t expected) const {
    if (rows != expected) Fail("{}: two statements did not see the same rows", source(side).name());
  }

  /// Equal sums show that both sides have the same rows, repeats included, so one side is enough to search.
  std::optional<Side> SideToSearchForRepeats() const {
    for (const Side side : kSides) {
      std::vector<int> fields;
      for (const ChecksumColumn& key : std::span(plan_.recipes[side].columns).first(pairing_->identity_end())) {
        if (!key.holds_uuids) fields.push_back(key.field);
      }
      if (server(side) != nullptr && server(side)->EnforcesUnique(fields)) return std::nullopt;
    }
    return server(kLeft) != nullptr ? kLeft : kRight;
  }

  void Prepare() {
    context_->progress().Begin("count rows", 0);
    Both<std::unique_ptr<Source>> unhashed;
    ForEachSide([&](Side side) {
      if (server(side) != nullptr) {
        server(side)->HoldSnapshot(source(side).FilterCondition());
        lists_[side].push_back(ChecksumsOnServer(*server(side), plan_.recipes[side]));
        if (!plan_.unhashed.empty())
          unhashed[side] = server(side)->CopyColumns(KeysAndOtherColumns(side, plan_, *pairing_));
      }
      rows_[side] = lists_[side][0]->CountRows();
    });
    const uint64_t rows = std::ranges::max(rows_);
    // Beyond this, listing the rows to fetch takes too many statements, or too much memory.
    most_suspects_ = std::max<uint64_t>(std::min({rows / 10, 25 * kKeysAtOnce, context_->memory_limit() / 512}), 200);
    for (const Side side : kSides) {
      plan_.recipes[side].buckets = BucketCountFor(rows, context_->memory_limit());
      if (unhashed[side]) lists_[side].push_back(HashOtherColumns(*unhashed[side], side, plan_, *pairing_, *context_));
    }
  }

  /// Looks at a few buckets, so that the servers do not hash every row in vain.
  bool LooksPromising() {
    constexpr uint64_t kLeastEvidence = 20;
    const uint32_t probed = std::clamp(bucket_count() / 512, 16U, 1024U);
    if (bucket_count() < 16 * probed) return true;
    context_->progress().Begin("probe checksums", 0);
    std::vector<uint32_t> buckets(probed);
    std::iota(buckets.begin(), buckets.end(), 0U);
    const uint64_t suspects = std::ranges::max(BucketComparison::Of(lists_, buckets, 0, *context_).suspect_rows);
    return suspects < kLeastEvidence || suspects * bucket_count() / probed <= most_suspects_;
  }

  /// Counts the pairs in all other buckets as identical.
  std::vector<uint32_t> UnequalBuckets(std::optional<Side> searched) {
    context_->progress().Begin("sum checksums", 0);
    Both<std::vector<std::vector<BucketSum>>> sums;
    std::vector<bool> is_unequal(bucket_count());
    ForEachSide([&](Side side) {
      for (const std::unique_ptr<ChecksumList>& list : lists_[side]) {
        uint64_t rows = 0;
        for (const BucketSum& sum : sums[side].emplace_back(list->SumBuckets())) rows += sum.rows;
        RequireRows(side, rows, rows_[side]);
      }
      if (side != searched) return;
      for (const uint32_t bucket : server(side)->BucketsWithRepeatedKeys(plan_.recipes[side]))
        is_unequal[bucket] = true;
    });
    std::vector<uint32_t> unequal;
    for (uint32_t bucket = 0; bucket < bucket_count(); ++bucket) {
      const uint64_t rows = sums[kLeft][0][bucket].rows;
      bool differs = is_unequal[bucket];
      for (size_t list = 0; list < sums[kLeft].size(); ++list)
        differs |= sums[kLeft][list][bucket] != sums[kRight][list][bucket] || sums[kLeft][list][bucket].rows != rows;
      if (differs) {
        unequal.push_back(bucket);
      } else {
        sieved_.identical_pairs += rows;
      }
    }
    return unequal;
  }

  void CopySuspects(Side side, const std::vector<ChecksumList::Entry>& suspects) {
    std::vector<int64_t> keys;
    for (const ChecksumList::Entry& suspect : suspects) {
      if (keys.empty() || keys.back() != suspect.checksum.key) keys.push_back(suspect.checksum.key);
    }
    uint64_t rows = 0;
    for (size_t first = 0; first < keys.size(); first += kKeysAtOnce) {
      std::shared_ptr<Source> copy =
          server(side)->CopyKeys(request_->fetches[side].columns, plan_.recipes[side],
                                 std::span(keys).subspan(first, std::min(kKeysAtOnce, keys.size() - first)));
      rows += copy->EstimateRows();
      sieved_.suspects[side].push_back({.source = std::move(copy)});
    }
    RequireRows(side, rows, suspects.size());
  }

  void PickSuspects(Side side, const std::vector<ChecksumList::Entry>& suspects) {
    std::vector<RowList> positions(source(side).split_count());
    for (const ChecksumList::Entry& suspect : suspects) positions[suspect.split].push_back(suspect.position);
    for (RowList& listed : positions) std::ranges::sort(listed);
    sieved_.suspects[side].push_back(
        {.source = request_->inputs->compared[side], .positions = std::move(positions), .lists_wanted_rows = true});
  }

  const ChecksumRequest* request_;
  const Pairing* pairing_;
  ChecksumPlan plan_;
  Context* context_;
  ChecksumLists lists_;
  Both<uint64_t> rows_ = {};
  uint64_t most_suspects_ = 0;
  SievedRows sieved_;
};

}  // namespace

std::optional<SievedRows> SieveByChecksums(const ChecksumRequest& request, std::vector<Note>& notes, Context& context) {
  const Both<TransformedSource*>& sources = request.inputs->transformed;
  context.progress().Begin("test checksums", 0);
  std::vector<Note> plan_notes;
  ChecksumPlan plan =
      ChecksumPlan::Make({.sources = request.inputs->transformed_sources(), .pairing = request.pairing},
                         {sources[kLeft]->FilterCondition(), sources[kRight]->FilterCondition()}, plan_notes);
  std::optional<SievedRows> sieved;
  if (plan.has_server()) {
    ChecksumSieve sieve(request, std::move(plan), context);
    std::string reason = "many rows differ";
    try {
      sieved = sieve.Run();
    } catch (const Error& error) {
      sieve.DropSnapshots();
      reason = fmt::format("they failed ({})", error.what());
    }
    if (sieved) {
      sieve.FetchHeads();
    } else {
      plan_notes = {ChecksumsPassedOver(reason)};
    }
  }
  std::ranges::move(plan_notes, std::back_inserter(notes));
  return sieved;
}

Note ChecksumsPassedOver(const Message& reason) {
  return MakeNote("checksums_not_used",
                  Message::Format("every row was read in spite of {}, because {}", "checksums"_option, reason));
}

}  // namespace tieout
