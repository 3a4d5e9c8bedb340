#include "connectors/multi_file/open_files.h"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "source/spooled_source.h"

namespace tieout {
namespace {

/// Returns how many files one table may keep open. It is a small share of the descriptor limit, since there are two
/// tables, and a file that was decompressed or spooled takes several descriptors.
size_t FilesToKeep() {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? static_cast<size_t>(limit.rlim_cur / 16) : 0;
}

/// Estimates the memory of an open source: the metadata of each column and column chunk, and some spooled rows.
uint64_t BytesHeldBy(const Source& source) {
  const uint64_t columns = source.fields().size();
  const uint64_t chunks = source.IsColumnar() ? columns * source.split_count() : 0;
  const uint64_t cells = dynamic_cast<const SpooledSource*>(&source) != nullptr ? columns * source.EstimateRows() : 0;
  return 1024 * (8 + 2 * columns + chunks) + std::min<uint64_t>(32 * cells, 32 << 20);
}

}  // namespace

OpenFiles::OpenFiles(size_t count, Opener opener, const Context& context)
    : opener_(std::move(opener)),
      context_(&context),
      slots_(count),
      files_to_keep_(context.tuning().spill ? 0 : FilesToKeep()),
      bytes_to_keep_(context.memory_limit() / 32) {}

std::shared_ptr<Source> OpenFiles::Use(size_t file) {
  Slot& slot = slots_[file];
  {
    const std::scoped_lock lock(mutex_);
    ++slot.users;
  }
  const std::shared_ptr<Slot> lease(&slot, [this](Slot* used) {
    const std::scoped_lock lock(mutex_);
    --used->users;
  });
  {
    const std::scoped_lock lock(slot.changing);
    if (slot.source) return {lease, slot.source.get()};
    Open(file);
  }
  CloseIdle();
  return {lease, slot.source.get()};
}

std::shared_ptr<Source> OpenFiles::UseToScan(size_t file, size_t split) {
  std::shared_ptr<Source> source = Use(file);
  Slot& slot = slots_[file];
  const std::scoped_lock lock(mutex_);
  if (!slot.scanned.empty() && !slot.scanned[split]) {
    slot.scanned[split] = true;
    ++slot.scanned_count;
  }
  return source;
}

void OpenFiles::Open(size_t file) {
  std::unique_ptr<Source> source = opener_(file);
  if (source->NeedsFetch()) source->Fetch({.columns = AllColumns(*source)});
  const uint64_t bytes = BytesHeldBy(*source);
  const size_t splits = source->split_count();
  Slot& slot = slots_[file];
  const std::scoped_lock lock(mutex_);
  slot.scanned.assign(splits > 0 && !source->RowsIn(0) ? splits : 0, false);
  slot.scanned_count = 0;
  slot.source = std::move(source);
  if (files_to_keep_ > 0 && bytes <= bytes_to_keep_) {
    --files_to_keep_;
    bytes_to_keep_ -= bytes;
  } else {
    evictable_.push_back(file);
  }
}

void OpenFiles::CloseIdle() {
  while (true) {
    std::unique_lock lock(mutex_);
    const auto is_idle = [&](size_t file) { return slots_[file].users == 0 && !slots_[file].is_half_scanned(); };
    // A worker releases its file between one column and the next, so one idle file for each thread stays open.
    if (std::cmp_less_equal(std::ranges::count_if(evictable_, is_idle), context_->threads())) return;
    const auto oldest = std::ranges::find_if(evictable_, is_idle);
    Slot& slot = slots_[*oldest];
    // Only threads that use or close a file take this lock, so it should be free. A thread that wants the file from
    // here on waits, and then opens it again.
    const std::unique_lock closing(slot.changing, std::try_to_lock);
    if (!closing) return;
    evictable_.erase(oldest);
    lock.unlock();
    Close(slot);
  }
}

void OpenFiles::Close(Slot& slot) {
  const std::unique_ptr<Source> source = std::move(slot.source);
  if (!source) return;
  std::vector<Note> notes = source->Finish();
  if (!slot.notes || slot.scanned_count == slot.scanned.size()) slot.notes = std::move(notes);
}

std::vector<std::vector<Note>> OpenFiles::Finish() {
  evictable_.clear();
  std::vector<std::vector<Note>> notes;
  notes.reserve(slots_.size());
  for (Slot& slot : slots_) {
    Close(slot);
    notes.push_back(slot.notes.value_or(std::vector<Note>()));
  }
  return notes;
}

}  // namespace tieout
