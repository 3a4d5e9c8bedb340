#include "explain/evidence/nearest_rows.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

bool IsAsciiLetterOrDigit(char c) { return c != '_' && IsWordCharacter(c); }

/// Hashes the cells of compared columns, so that alike cells of either side have equal hashes.
class CellHashes {
 public:
  /// A column's hashes are in one vector.
  using OfBatch = std::vector<std::vector<uint64_t>>;

  CellHashes(const Round& round, Nearness nearness) : pairing_(&round.pairing()), prefixes_(pairing_->compared_end) {
    if (nearness == Nearness::kExact) return;
    const Both<Batch> samples = {round.evidence().SampleRows(Status::kRemoved).rows,
                                 round.evidence().SampleRows(Status::kAdded).rows};
    for (size_t pair = 0; pair < pairing_->identity_end(); ++pair) {
      Both<std::vector<std::string>> texts;
      size_t unparsed = 0;
      for (const Side side : kSides) {
        for (size_t row = 0; row < samples[side].rows; ++row) {
          const Value value = pairing_->pairs[pair].reader(side).Read(samples[side].columns[pair], row);
          if (value.kind() == Value::Kind::kText) texts[side].emplace_back(value.bytes());
        }
        unparsed += texts[side].size();
      }
      if (unparsed > 0) prefixes_[pair] = {CommonPrefix(texts[kLeft]), CommonPrefix(texts[kRight])};
    }
  }

  OfBatch Of(Side side, const Batch& rows) const {
    OfBatch hashes(pairing_->compared_end, std::vector<uint64_t>(rows.rows));
    std::string scratch;
    for (size_t pair = 0; pair < hashes.size(); ++pair) {
      const ColumnPair& rules = pairing_->pairs[pair];
      if (const auto& prefixes = prefixes_[pair]) {
        for (size_t row = 0; row < rows.rows; ++row)
          hashes[pair][row] = HashLoosely(rules.reader(side).Read(rows.columns[pair], row), (*prefixes)[side], scratch);
        continue;
      }
      std::vector<Hash128> sums(rows.rows);
      AddCellHashes(rules, Likeness::kRelaxed, side, rows.columns[pair], ColumnSeed(0, pair), sums);
      std::ranges::transform(sums, hashes[pair].begin(), Mix);
    }
    return hashes;
  }

 private:
  static uint64_t HashLoosely(const Value& value, std::string_view prefix, std::string& kept) {
    if (value.is_null()) return 0;
    const bool is_text = value.kind() == Value::Kind::kText;
    const std::string printed = is_text ? "" : value.ToString();
    std::string_view text = is_text ? value.bytes() : printed;
    if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
    kept.clear();
    for (const char c : text) {
      if (IsAsciiLetterOrDigit(c) && (c != '0' || !kept.empty())) kept += AsciiLower(c);
    }
    // Text in another script has no ASCII letters to go by.
    return HashBytes(kept.empty() && !IsAscii(text) ? FoldCase(SqueezeWhitespace(text)) : kept, 1);
  }

  const Pairing* pairing_;
  /// This is set for the columns that are hashed loosely.
  std::vector<std::optional<Both<std::string>>> prefixes_;
};

/// Holds the nearest added row that one worker has seen for a removed row.
struct Nearest {
  size_t score = 0;
  bool is_tied = false;
  uint64_t row_hash = 0;
  Batch row;

  void Offer(Nearest other, Nearness nearness) {
    if (other.score > score)
      *this = std::move(other);
    else if (other.score == score)
      is_tied |= other.is_tied || nearness == Nearness::kExact || other.row_hash != row_hash;
  }
};

class NearestSearch {
 public:
  NearestSearch(const Round& round, Nearness nearness, const Batch& probes)
      : hashes_(round, nearness),
        nearness_(nearness),
        probes_(hashes_.Of(kLeft, probes)),
        count_(probes.rows),
        weights_(probes_.size(), 1) {
    // Like keys outweigh all other cells together. The cap keeps every score within 16 bits.
    const size_t keys = round.pairing().keys;
    for (size_t key = 0; key < keys; ++key)
      weights_[key] = static_cast<int16_t>(std::min<size_t>(weights_.size() - keys + 1, 10'000 / keys));
    weights_.resize(std::min<size_t>(weights_.size(), 20'000));
    for (const std::vector<uint64_t>& column : probes_) tags_.emplace_back(column.begin(), column.end());
  }

  size_t key_weight() const { return static_cast<size_t>(weights_[0]); }

  void Scan(const Batch& added, std::vector<Nearest>& nearest) const {
    const CellHashes::OfBatch hashes = hashes_.Of(kRight, added);
    std::vector<int16_t> needed(count_);
    std::ranges::transform(nearest, needed.begin(), ScoreNeeded);
    std::vector<int16_t> scores(count_);
    for (uint32_t row = 0; row < added.rows; ++row) {
      if (!MayBeNearer(hashes, row, needed, scores)) continue;
      for (size_t probe = 0; probe < count_; ++probe) {
        if (scores[probe] < needed[probe]) continue;
        Nearest found;
        for (size_t pair = 0; pair < weights_.size(); ++pair) {
          found.score += probes_[pair][probe] == hashes[pair][row] ? static_cast<size_t>(weights_[pair]) : 0;
          found.row_hash += ColumnSeed(hashes[pair][row], pair);
        }
        if (found.score > nearest[probe].score) {
          found.row = added.Take({&row, 1});
          for (Column& column : found.row.columns) column.Compact();
        }
        nearest[probe].Offer(std::move(found), nearness_);
        needed[probe] = ScoreNeeded(nearest[probe]);
      }
    }
  }

 private:
  static int16_t ScoreNeeded(const Nearest& nearest) {
    return static_cast<int16_t>(nearest.score + static_cast<size_t>(nearest.is_tied || nearest.score == 0));
  }

  /// Scores a row against all probes on 16 bits of each hash, in loops that vectorize. The scores are upper bounds.
  bool MayBeNearer(const CellHashes::OfBatch& hashes, size_t row, const std::vector<int16_t>& needed,
                   std::vector<int16_t>& scores) const {
    std::ranges::fill(scores, 0);
    int16_t* __restrict const sums = scores.data();
    for (size_t pair = 0; pair < weights_.size(); ++pair) {
      const auto tag = static_cast<uint16_t>(hashes[pair][row]);
      const uint16_t* tags = tags_[pair].data();
      const int16_t weight = weights_[pair];
      for (size_t probe = 0; probe < count_; ++probe)
        sums[probe] = static_cast<int16_t>(sums[probe] + (tags[probe] == tag ? weight : 0));
    }
    int16_t any = 0;
    for (size_t probe = 0; probe < count_; ++probe) any |= static_cast<int16_t>(sums[probe] >= needed[probe]);
    return any != 0;
  }

  CellHashes hashes_;
  Nearness nearness_;
  CellHashes::OfBatch probes_;
  size_t count_;
  std::vector<int16_t> weights_;
  std::vector<std::vector<uint16_t>> tags_;
};

}  // namespace

NearPairs FindNearestRows(const Round& round, Nearness nearness, size_t most) {
  const Pairing& pairing = round.pairing();
  Batch removed = round.evidence().SampleRows(Status::kRemoved).rows;
  removed.columns.resize(pairing.compared_end);
  const Batch probes = removed.Take(AllRowsBut({}, std::min(most, removed.rows)));
  const NearestSearch search(round, nearness, probes);
  std::vector<std::vector<Nearest>> found(round.context().threads(), std::vector<Nearest>(probes.rows));
  round.evidence().ScanRows(Status::kAdded, NumbersBefore(pairing.compared_end),
                            [&](size_t worker, const Batch& added) { search.Scan(added, found[worker]); });

  NearPairs pairs;
  RowList paired;
  std::vector<ColumnBuilder> partners;
  for (const uint32_t width : SlotWidths(pairing, kRight, pairing.compared_end)) partners.emplace_back(width);
  for (uint32_t probe = 0; probe < probes.rows; ++probe) {
    Nearest nearest;
    for (std::vector<Nearest>& of_worker : found) nearest.Offer(std::move(of_worker[probe]), nearness);
    if (nearest.score == 0 || nearest.is_tied) continue;
    paired.push_back(probe);
    for (size_t pair = 0; pair < partners.size(); ++pair)
      partners[pair].Append(nearest.row.columns[pair].CellOrNull(0));
    pairs.has_like_keys.push_back(!pairing.keyless() && nearest.score >= pairing.keys * search.key_weight());
    pairs.like_cells.push_back(pairing.keyless() ? nearest.score : nearest.score % search.key_weight());
  }
  pairs.rows = {probes.Take(paired), {.rows = paired.size(), .columns = {}}};
  for (const ColumnBuilder& cells : partners) pairs.rows[kRight].columns.push_back(cells.Finish());
  return pairs;
}

std::string CommonPrefix(std::vector<std::string> texts) {
  if (texts.empty()) return {};
  // A few texts at either end may be real errors.
  std::ranges::sort(texts);
  const std::string& low = texts[texts.size() / 5];
  const std::string& high = texts[texts.size() - 1 - texts.size() / 5];
  auto size = static_cast<size_t>(std::ranges::mismatch(low, high).in1 - low.begin());
  const auto ends_a_word = [&] {
    const char last = low[size - 1];
    if (size == low.size() || IsDigit(last) || (low[size] & 0xC0) == 0x80) return false;
    return IsDigit(low[size]) || (last > 0 && !IsAsciiLetterOrDigit(last));
  };
  while (size > 0 && !ends_a_word()) --size;
  return low.substr(0, size);
}

}  // namespace tieout
