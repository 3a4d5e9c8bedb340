#include "connectors/sql/adbc/text_rows.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>

#include <vector>

#include "base/error.h"
#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/storage/arrow_status.h"
#include "values/cell.h"

namespace tieout {

void ForEachTextRow(DriverConnection& connection, const std::string& sql,
                    const std::function<void(std::span<const std::string_view>)>& visit) {
  connection.Execute(sql);
  try {
    while (const std::shared_ptr<arrow::RecordBatch> batch = connection.Next()) {
      const arrow::ArrayDataVector& arrays = batch->column_data();
      std::vector<Type> types;
      for (const std::shared_ptr<arrow::ArrayData>& array : arrays) types.push_back(TypeFromArrow(*array->type));
      std::vector<std::string> cells(arrays.size());
      std::vector<std::string_view> views(arrays.size());
      for (int64_t row = 0; row < batch->num_rows(); ++row) {
        for (size_t i = 0; i < arrays.size(); ++i) {
          cells[i].clear();
          if (AppendArrowCell(*arrays[i], row, types[i], cells[i]) && types[i].id != TypeId::kText)
            cells[i] = PrintCell(types[i], cells[i]);
          views[i] = cells[i];
        }
        visit(views);
      }
    }
  } catch (const ArrowFailure& failure) {
    Fail("{}: cannot read the driver's answer: {}", connection.name(), failure.what());
  }
}

}  // namespace tieout
