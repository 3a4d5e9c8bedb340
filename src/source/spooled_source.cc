#include "source/spooled_source.h"

#include "base/error.h"

namespace tieout {

void SpooledSource::Fetch(const FetchRequest& request) {
  if (is_fetched_) return;
  const std::vector<int>& columns = request.columns;
  const bool finds_its_fields = fields_.empty();
  Copy(columns, spool_);
  spool_.Seal();
  spooled_ = finds_its_fields ? AllColumns(*this) : std::vector(fields_.size(), -1);
  for (size_t place = 0; place < columns.size(); ++place)
    spooled_[static_cast<size_t>(columns[place])] = static_cast<int>(place);
  is_fetched_ = true;
}

const Spool& SpooledSource::spool() const {
  Ensure(is_fetched_, "a source is fetched before it is read");
  return spool_;
}

std::unique_ptr<BatchReader> SpooledSource::Read(const ReadRequest& request) {
  ReadRequest spooled = request;
  for (int& column : spooled.columns) {
    column = spooled_.at(static_cast<size_t>(column));
    Ensure(column >= 0, "only fetched columns are read");
  }
  return spool().Read(spooled);
}

std::vector<uint32_t> SpooledSource::WidthsOf(const std::vector<int>& columns) const {
  std::vector<uint32_t> widths;
  widths.reserve(columns.size());
  for (const int column : columns) widths.push_back(fields_[static_cast<size_t>(column)].type.width);
  return widths;
}

}  // namespace tieout
