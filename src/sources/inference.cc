#include "sources/inference.h"

#include <algorithm>

#include "values/calendar.h"
#include "values/cell.h"

namespace tieout {
namespace {

constexpr size_t kCellsPerColumn = 1000;
/// How far to look for the cells of a column that is mostly empty.
constexpr size_t kMostRows = 20'000;

class Census {
 public:
  bool complete() const { return cells_ >= kCellsPerColumn; }

  void Count(std::string_view text) {
    static const Type kNumber = Type::AnyNumber();
    static const Type kBoolean = Type::Of(TypeId::kBoolean);
    static const TimeZone kUtc;
    ++cells_;
    if (const std::optional<Value> number = ParseAs(kNumber, text, kUtc)) {
      ++numbers_;
      places_ = std::max(places_, -number->number().exponent());
      zeros_and_ones_ += static_cast<size_t>(text == "0" || text == "1");
    } else if (const std::optional<ParsedTimestamp> time = ParseTimestamp(text)) {
      ++(time->has_time ? timestamps_ : dates_);
      zoned_ += static_cast<size_t>(time->has_zone);
    } else if (ParseAs(kBoolean, text, kUtc)) {
      ++truth_words_;
    }
  }

  Type Verdict() const {
    const auto most = [&](size_t count) { return 2 * count > cells_; };
    if (cells_ == 0) return Type::Of(TypeId::kNull);
    if (truth_words_ > 0 && most(truth_words_ + zeros_and_ones_) && truth_words_ + zeros_and_ones_ >= numbers_) {
      return Type::ForText("boolean");
    }
    if (most(numbers_)) {
      // Any number is still read exactly. The places only choose the storage that most fit.
      constexpr int32_t kMostPlaces = 6;
      Type number = Type::AnyNumber();
      number.scale = std::min(places_, kMostPlaces);
      return number;
    }
    if (!most(dates_ + timestamps_)) return Type::ForText("text");
    Type time = Type::ForText(timestamps_ > 0 ? "timestamp" : "date");
    time.zoned = most(zoned_);
    return time;
  }

 private:
  size_t cells_ = 0;
  size_t numbers_ = 0;
  size_t zeros_and_ones_ = 0;
  size_t truth_words_ = 0;
  size_t dates_ = 0;
  size_t timestamps_ = 0;
  size_t zoned_ = 0;
  int32_t places_ = 0;
};

void Survey(Source& source, std::vector<Census>& censuses) {
  size_t rows_left = kMostRows;
  for (size_t split = 0; split < source.split_count(); ++split) {
    const std::unique_ptr<BatchReader> reader = source.Read({.split = split, .columns = AllColumns(source)});
    while (const std::optional<SourceBatch> batch = reader->Next()) {
      const size_t rows = std::min(batch->rows, rows_left);
      for (size_t i = 0; i < censuses.size(); ++i) {
        const Column& column = batch->columns[i];
        for (size_t row = 0; row < rows && !censuses[i].complete(); ++row) {
          if (!column.Cell(row).empty()) censuses[i].Count(column.Cell(row));
        }
      }
      rows_left -= rows;
      if (rows_left == 0 || std::ranges::all_of(censuses, &Census::complete)) return;
    }
  }
}

}  // namespace

std::vector<Type> InferTypes(Source& source) {
  std::vector<Census> censuses(source.fields().size());
  Survey(source, censuses);
  std::vector<Type> types;
  types.reserve(censuses.size());
  for (const Census& census : censuses) types.push_back(census.Verdict());
  return types;
}

}  // namespace tieout
