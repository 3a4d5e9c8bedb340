#include "action/accepted/accepted_list.h"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/top_k.h"
#include "base/unicode.h"
#include "connectors/formats/text/encoding.h"

namespace tieout {
namespace {

constexpr size_t kListBlockBytes = 512 << 10;
constexpr size_t kMostAnnotationBytes = 1 << 20;
constexpr size_t kListedReasons = 100;
/// Each salt costs every flagged row a digest of its own.
constexpr size_t kMostSalts = 16;

/// Returns whole lines from `offset`: about `size` bytes of them, and at least one.
Buffer ReadLines(const File& file, uint64_t offset, size_t size, std::string_view& lines) {
  for (;; size *= 2) {
    Buffer block = file.Read(offset, size);
    const size_t end = offset + block.size() == file.size() ? block.size() : block.view().rfind('\n') + 1;
    lines = block.view().substr(0, end);
    if (end > 0 || block.size() == 0) return block;
  }
}

/// Removes the white space around a line, and the byte-order mark that the first line of any joined file may have.
std::string_view Bare(std::string_view line) { return Trim(line.substr(ByteOrderMarkSize(line))); }

}  // namespace

void AcceptedList::LineTally::Add(size_t file, uint32_t line) {
  ++lines;
  first = std::min(first, {file, line});
}

AcceptedList::AcceptedList(std::vector<std::shared_ptr<File>> files, const RowRecorder& recorder, std::string today,
                           Context& context)
    : files_(std::move(files)), recorder_(&recorder), today_(std::move(today)), context_(&context) {
  context.progress().Begin("read accepted rows", 0);
  for (std::shared_ptr<File>& file : files_) file = InUtf8(std::move(file), {}, notes_, context);
  Allocate();
  for (size_t file = 0; file < files_.size(); ++file) LoadFile(file);
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::tuple(entry.signature, size_t{entry.file}, entry.line); });
}

void AcceptedList::Allocate() {
  uint64_t lines = 0;
  for (const std::shared_ptr<File>& file : files_) {
    for (uint64_t offset = 0; offset < file->size(); offset += kListBlockBytes)
      lines += static_cast<uint64_t>(std::ranges::count(file->Read(offset, kListBlockBytes).view(), '\n'));
  }
  if (lines * sizeof(Entry) > context_->memory_limit() / 2) {
    Fail("{}: {} take {}, which is over half of the memory limit; raise {}", files_[0]->name(),
         Counted(lines, "accepted row"), PrintSize(lines * sizeof(Entry)), "memory-limit"_option);
  }
  // A file's last line may lack its line break.
  memory_ = context_->pool().Allocate((lines + files_.size()) * sizeof(Entry));
  entries_ = {reinterpret_cast<Entry*>(memory_.get()), 0};
  capacity_ = lines + files_.size();
}

void AcceptedList::LoadFile(size_t file) {
  uint32_t lines_before = 0;
  std::string_view lines;
  for (uint64_t offset = 0; offset < files_[file]->size(); offset += lines.size()) {
    const Buffer block = ReadLines(*files_[file], offset, kListBlockBytes, lines);
    LoadLines(file, offset, lines, lines_before);
  }
}

void AcceptedList::LoadLines(size_t file, uint64_t offset, std::string_view text, uint32_t& lines_before) {
  constexpr size_t kLinesPerTask = 256;
  std::vector<std::string_view> texts;
  std::vector<Entry> entries;
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    ++lines_before;
    const std::string_view line = Bare(text.substr(at, end - at));
    if (line.empty()) continue;
    texts.push_back(line);
    entries.push_back(
        {.signature = 0, .offset = offset + at, .file = file, .annotation = 0, .line = lines_before, .claims = 0});
  }
  std::vector<AcceptedLine> lines(texts.size());
  context_->ParallelFor((texts.size() + kLinesPerTask - 1) / kLinesPerTask, [&](size_t /*worker*/, size_t task) {
    for (size_t i = task * kLinesPerTask; i < std::min(texts.size(), (task + 1) * kLinesPerTask); ++i) {
      try {
        lines[i] = AcceptedLine::Parse(texts[i]);
      } catch (const Error& error) {
        Fail("{}:{}: {}", files_[file]->name(), entries[i].line, error.message());
      }
      entries[i].signature = recorder_->Signature(lines[i]);
      if (lines[i].salt.empty()) lines[i] = {.annotation = std::move(lines[i].annotation)};
    }
  });
  for (size_t i = 0; i < lines.size(); ++i) Keep(lines[i], entries[i]);
}

void AcceptedList::LearnDigests(const AcceptedLine& line) {
  auto digesting = std::ranges::find(digestings_, line.salt, &Digesting::salt);
  if (digesting == digestings_.end()) {
    if (digestings_.size() == kMostSalts)
      Fail("{}: its lines have over {} salts; write it again with {}", files_[0]->name(), kMostSalts,
           "write-accepted"_option);
    digesting = digestings_.insert(digesting, {line.salt, std::vector<bool>(recorder_->pairing().compared_end)});
  }
  for (const AcceptedLine::Cells* cells : {&line.key, &line.sides[kLeft], &line.sides[kRight]}) {
    for (const AcceptedLine::Cell& cell : *cells) {
      if (const std::optional<size_t> slot = recorder_->FindColumn(cell.name); slot && cell.is_digest)
        digesting->columns[*slot] = true;
    }
  }
}

void AcceptedList::Keep(const AcceptedLine& line, Entry entry) {
  const Annotation& annotation = line.annotation;
  if (!annotation.expires.empty() && annotation.expires < today_) return expired_.Add(entry.file, entry.line);
  if (!line.salt.empty()) LearnDigests(line);
  auto kept = annotation_indices_.find(annotation);
  if (kept == annotation_indices_.end() && annotation_bytes_ < kMostAnnotationBytes) {
    kept = annotation_indices_.emplace(annotation, annotations_.size()).first;
    annotations_.push_back(annotation);
    annotation_bytes_ += sizeof(Annotation) + annotation.reason.size();
  }
  entry.annotation = kept == annotation_indices_.end() ? kUnkept : kept->second;
  if (entries_.size() == capacity_) FailChanged(files_[entry.file]->name());
  entries_ = {entries_.data(), entries_.size() + 1};
  entries_.back() = entry;
}

const AcceptedList::Entry* AcceptedList::ClaimSignature(Hash128 signature, bool is_flagged) {
  const auto first = std::ranges::lower_bound(entries_, signature, {}, &Entry::signature);
  if (first == entries_.end() || first->signature != signature) return nullptr;
  const std::atomic_ref claims(first->claims);
  if (!is_flagged) claims.fetch_or(kUnflagged, std::memory_order_relaxed);
  const uint32_t earlier = claims.fetch_add(1, std::memory_order_relaxed) & ~kUnflagged;
  return earlier < entries_.end() - first && first[earlier].signature == signature ? &first[earlier] : nullptr;
}

const AcceptedList::Entry* AcceptedList::Claim(const AcceptedLine& row, bool is_flagged) {
  const Entry* entry = entries_.empty() ? nullptr : ClaimSignature(recorder_->Signature(row), is_flagged);
  for (const Digesting& digesting : digestings_) {
    if (entry == nullptr) entry = ClaimSignature(recorder_->Signature(recorder_->Digested(row, digesting)), is_flagged);
  }
  return entry;
}

AcceptedLine AcceptedList::Reread(const Entry& entry) const {
  const File& file = *files_[entry.file];
  file.CheckUnchanged();
  std::string_view lines;
  const Buffer block = ReadLines(file, entry.offset, 512, lines);
  return AcceptedLine::Parse(Bare(lines.substr(0, lines.find('\n'))));
}

Annotation AcceptedList::AnnotationOf(const Entry& entry) const {
  return entry.annotation == kUnkept ? Reread(entry).annotation : annotations_[entry.annotation];
}

Acceptances::Row AcceptedList::SampleOf(const Entry& entry) const {
  const AcceptedLine line = Reread(entry);
  const Pairing& pairing = recorder_->pairing();
  const auto print = [&](const AcceptedLine::Cells& cells) {
    std::map<size_t, NamedValue> by_slot;
    for (const AcceptedLine::Cell& cell : cells) {
      const size_t slot = recorder_->FindColumn(cell.name).value_or(0);
      const bool is_hidden = cell.is_digest || pairing.masked(slot);
      by_slot[slot] = {.name = cell.name,
                       .text = is_hidden ? kMaskedValue : cell.text,
                       .is_text = !is_hidden && pairing.slots[kLeft][slot].reader.value_type().id == TypeId::kText};
    }
    PrintedRow row;
    for (auto& [slot, value] : by_slot) row.push_back(std::move(value));
    return row;
  };
  Sample sample{
      .status = line.status, .key = print(line.key), .row = line.row, .changed = {}, .sides = {}, .compared = 0};
  for (const Side side : kSides) {
    if (line.status == OnlyOn(Other(side))) continue;
    sample.compared = sample.sides[side].emplace(print(line.sides[side])).size();
  }
  if (line.status == Status::kChanged) {
    for (const NamedValue& value : print(line.sides[kLeft])) sample.changed.push_back(value.name);
  }
  return {.sample = std::move(sample), .reason = line.annotation.reason, .expires = line.annotation.expires};
}

std::string AcceptedList::PlaceOf(const LineTally& tally) const {
  return fmt::format("{}{}:{}", tally.lines > 1 ? "the first at " : "at ", files_[tally.first.first]->name(),
                     tally.first.second);
}

Acceptances AcceptedList::Summarize(size_t samples, std::vector<Note>& notes) const {
  LineTally unused;
  std::vector<uint64_t> rows_by_annotation(annotations_.size());
  TopK<std::tuple<size_t, uint32_t, const Entry*>> earliest(samples);
  const Entry* first = nullptr;
  for (const Entry& entry : entries_) {
    if (first == nullptr || first->signature != entry.signature) first = &entry;
    if (&entry - first >= (first->claims & ~kUnflagged)) {
      unused.Add(entry.file, entry.line);
      continue;
    }
    if ((first->claims & kUnflagged) != 0) continue;
    if (entry.annotation != kUnkept) ++rows_by_annotation[entry.annotation];
    if (samples > 0) earliest.Add({size_t{entry.file}, entry.line, &entry});
  }
  Acceptances summary{.expired = expired_.lines, .unused = unused.lines};
  for (const auto& [annotation, index] : annotation_indices_) {
    if (rows_by_annotation[index] == 0) continue;
    if (summary.reasons.empty() || summary.reasons.back().reason != annotation.reason)
      summary.reasons.push_back({.reason = annotation.reason});
    summary.reasons.back().rows += rows_by_annotation[index];
  }
  std::ranges::stable_sort(summary.reasons, std::greater(), &Acceptances::Reason::rows);
  if (summary.reasons.size() > kListedReasons) summary.reasons.resize(kListedReasons);
  for (const auto& [file, line, entry] : earliest.TakeSorted()) summary.samples.push_back(SampleOf(*entry));

  notes.insert(notes.end(), notes_.begin(), notes_.end());
  if (expired_.lines > 0) {
    notes.push_back(
        {"accepted_expired", fmt::format("{} of accepted rows {} expired, {}", Counted(expired_.lines, "line"),
                                         expired_.lines == 1 ? "has" : "have", PlaceOf(expired_))});
  }
  if (unused.lines > 0) {
    notes.push_back(MakeNote(
        "accepted_unused",
        Message::Format("{} of accepted rows {} nothing, {}; {} drops such lines", Counted(unused.lines, "line"),
                        unused.lines == 1 ? "matches" : "match", PlaceOf(unused), "write-accepted"_option)));
  }
  return summary;
}

}  // namespace tieout
