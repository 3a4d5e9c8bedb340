#include "connectors/formats/arrow/ipc_source.h"

#include <arrow/type.h>

#include <numeric>
#include <utility>

#include "connectors/formats/arrow/annotations.h"
#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/formats/arrow/ipc_file.h"
#include "source/spooled_source.h"

namespace tieout {
namespace {

/// Reads an IPC file in place. Each split is a record batch, which is read from the file whenever it is needed.
class DirectSource final : public Source {
 public:
  DirectSource(IpcFile file, ArrowTable table, std::vector<uint32_t> rows)
      : file_(std::move(file)), table_(std::move(table)), rows_(std::move(rows)) {}

  const std::string& name() const override { return file_.file().name(); }
  const std::vector<Field>& fields() const override { return table_.fields(); }
  /// Behaves like `CopiedSource`, because available memory picks between the two and must not affect the columns shown.
  bool NeedsFetch() const override { return !is_fetched_; }
  void Fetch(const FetchRequest& /*request*/) override { is_fetched_ = true; }
  size_t split_count() const override { return rows_.size(); }
  uint64_t EstimateRows() const override { return std::accumulate(rows_.begin(), rows_.end(), uint64_t{0}); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return rows_[split]; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return table_.Read(request, rows_[request.split], file_.Read(request.columns, request.split));
  }

  std::vector<Note> Finish() override {
    file_.file().CheckUnchanged();
    return NoteUnstoredIndex(file_.schema().metadata().get(), name());
  }

 private:
  IpcFile file_;
  ArrowTable table_;
  std::vector<uint32_t> rows_;
  bool is_fetched_ = false;
};

/// Copies an IPC file to a spool. It holds one record batch at a time, and only while it copies.
class CopiedSource final : public SpooledSource {
 public:
  CopiedSource(IpcFile file, ArrowTable table, Context& context)
      : SpooledSource(file.file().name(), context), file_(std::move(file)), table_(std::move(table)) {
    mutable_fields() = table_.fields();
    for (Note& note : NoteUnstoredIndex(file_.schema().metadata().get(), file_.file().name())) AddNote(std::move(note));
  }

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) override {
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    table_.CopyTo(writer, columns, file_.Read(columns));
    file_.file().CheckUnchanged();
  }

  IpcFile file_;
  ArrowTable table_;
};

}  // namespace

std::unique_ptr<Source> OpenArrowIpc(std::shared_ptr<File> file, Context& context) {
  IpcFile ipc(std::move(file));
  ArrowTable table(ipc.file().name(), ipc.schema(), context);
  // A worker may hold a batch of each side.
  const uint64_t memory = context.tuning().spill ? 0 : context.worker_memory() / 2;
  if (std::optional<std::vector<uint32_t>> rows = ipc.SmallBatches(memory))
    return std::make_unique<DirectSource>(std::move(ipc), std::move(table), std::move(*rows));
  return std::make_unique<CopiedSource>(std::move(ipc), std::move(table), context);
}

}  // namespace tieout
