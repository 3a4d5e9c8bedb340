#include "source/relabelled_source.h"

#include <algorithm>
#include <utility>

namespace tieout {
namespace {

class RelabelledSource final : public SourceAdapter {
 public:
  RelabelledSource(std::unique_ptr<Source> source, std::vector<Note> notes, const std::vector<std::string>& names)
      : SourceAdapter(std::move(source)), fields_(inner().fields()), notes_(std::move(notes)) {
    for (size_t i = 0; i < names.size(); ++i) fields_.at(i).name = names[i];
  }

  const std::vector<Field>& fields() const override { return fields_; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override { return inner().Read(request); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return inner().RowsIn(split); }
  std::optional<uint32_t> UnfilteredRowsIn(size_t split) const override { return inner().UnfilteredRowsIn(split); }
  bool WaitsForNetwork() const override { return inner().WaitsForNetwork(); }
  void Prefetch(const ReadRequest& request) override { inner().Prefetch(request); }
  bool IsColumnar() const override { return inner().IsColumnar(); }
  std::string RawDialect() const override { return inner().RawDialect(); }
  ColumnBounds BoundsOf(ColumnOfSplit column) const override { return inner().BoundsOf(column); }

  std::vector<Note> Finish() override {
    std::vector<Note> notes = notes_;
    std::ranges::move(inner().Finish(), std::back_inserter(notes));
    return notes;
  }

 private:
  std::vector<Field> fields_;
  std::vector<Note> notes_;
};

}  // namespace

std::unique_ptr<Source> Relabel(std::unique_ptr<Source> source, std::vector<Note> notes,
                                const std::vector<std::string>& names) {
  if (notes.empty() && names.empty()) return source;
  return std::make_unique<RelabelledSource>(std::move(source), std::move(notes), names);
}

}  // namespace tieout
