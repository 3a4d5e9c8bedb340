#include "connectors/formats/text/type_inference.h"

#include <algorithm>
#include <functional>

#include "connectors/formats/text/type_sniffer.h"

namespace tieout {
namespace {

/// At most this many rows are searched for the cells of a column that is mostly empty.
constexpr size_t kMostRows = 20'000;

/// Passes each column's filled cells to its sniffer, in order, for as long as `wants` is true of that sniffer.
void Survey(Source& source, const std::vector<int>& columns, size_t rows_left, std::vector<TypeSniffer>& sniffers,
            const std::function<bool(const TypeSniffer&)>& wants, void (TypeSniffer::*count)(std::string_view),
            Context& context) {
  for (size_t split = 0; split < source.split_count() && std::ranges::any_of(sniffers, wants); ++split) {
    const std::unique_ptr<BatchReader> reader = source.Read({.split = split, .columns = columns});
    while (const std::optional<SourceBatch> batch = reader->Next()) {
      context.CheckInterrupt();
      const size_t rows = std::min(batch->rows, rows_left);
      for (size_t i = 0; i < sniffers.size(); ++i) {
        const Column& column = batch->columns[i];
        for (size_t row = 0; row < rows && wants(sniffers[i]); ++row) {
          if (!column.Cell(row).empty()) (sniffers[i].*count)(column.Cell(row));
        }
      }
      rows_left -= rows;
      if (rows_left == 0 || std::ranges::none_of(sniffers, wants)) return;
    }
  }
}

/// Returns a comma if some columns show a decimal comma and none shows a point, and otherwise a point. It is not used
/// for a file that commas separate, where "1,2" is as likely to be a list.
char DecimalMarkOfFile(const std::vector<TypeSniffer>& sniffers) {
  const auto shows = [&](char mark) { return std::ranges::count(sniffers, mark, &TypeSniffer::ShownDecimalMark) > 0; };
  return shows(',') && !shows('.') ? ',' : '.';
}

}  // namespace

void InferTypes(Source& source, const std::vector<int>& columns, const ReadOptions& options, Context& context,
                std::vector<Field>& fields) {
  const std::optional<DateStyle> format =
      options.date_format.empty() ? std::nullopt : std::optional(DateStyle::OfFormat(options.date_format));
  std::vector<TypeSniffer> sniffers(columns.size(), TypeSniffer(format ? &*format : nullptr));
  Survey(source, columns, kMostRows, sniffers, std::not_fn(&TypeSniffer::complete), &TypeSniffer::Count, context);
  // Only a day above 12 tells day from month, and a file sorted by date may take many rows to reach one.
  Survey(source, columns, SIZE_MAX, sniffers, &TypeSniffer::NeedsDateOrder, &TypeSniffer::CountDateOrder, context);
  const char mark = options.decimal_mark.value_or(options.delimiter == ',' ? '.' : DecimalMarkOfFile(sniffers));
  for (size_t i = 0; i < columns.size(); ++i)
    sniffers[i].SetInferredType(mark, options.decimal_mark.has_value(), fields[static_cast<size_t>(columns[i])]);
}

}  // namespace tieout
