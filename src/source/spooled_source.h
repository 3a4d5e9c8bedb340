#pragma once

#include <memory>
#include <string>
#include <vector>

#include "source/source.h"
#include "source/spool.h"

namespace tieout {

/// This is the base of sources whose rows arrive once, as a stream, and are then read from a spool. A subclass
/// implements `Copy`.
class SpooledSource : public Source {
 public:
  SpooledSource(std::string name, Context& context) : name_(std::move(name)), spool_(context) {}

  const std::string& name() const final { return name_; }
  const std::vector<Field>& fields() const final { return fields_; }
  bool NeedsFetch() const final { return !is_fetched_; }
  void Fetch(const FetchRequest& request) override;

  size_t split_count() const final { return spool().split_count(); }
  uint64_t EstimateRows() const final { return spool().rows(); }
  std::optional<uint32_t> RowsIn(size_t split) const final { return spool().RowsIn(split); }
  bool IsColumnar() const final { return true; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override;
  std::vector<Note> Finish() override { return notes_; }

 protected:
  /// Writes every row to the spool, whose column n is `columns[n]`, or throws. `columns` may be empty.
  virtual void Copy(const std::vector<int>& columns, Spool& spool) = 0;

  /// A file that shows its columns only as it is read calls `Fetch({})` when it is opened, and adds its fields while
  /// it copies them, in the spool's order.
  std::vector<Field>& mutable_fields() { return fields_; }
  std::vector<uint32_t> WidthsOf(const std::vector<int>& columns) const;
  void AddNote(Note note) { notes_.push_back(std::move(note)); }

 private:
  const Spool& spool() const;

  std::string name_;
  std::vector<Field> fields_;
  std::vector<Note> notes_;
  Spool spool_;
  bool is_fetched_ = false;
  /// Maps each field to its column in the spool, or to -1.
  std::vector<int> spooled_;
};

}  // namespace tieout
