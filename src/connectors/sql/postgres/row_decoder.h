#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/sql/postgres/columns.h"
#include "source/spool.h"

namespace tieout::postgres {

/// Writes the rows of one binary COPY to a spool. Its arguments must outlive it.
class RowDecoder {
 public:
  RowDecoder(std::span<const ColumnPlan> columns, SpoolWriter& writer, const std::string& place)
      : columns_(columns), writer_(&writer), place_(&place), is_special_(columns.size()) {}

  /// Decodes one message, which holds whole rows. The first begins with a header, and the last ends in a trailer.
  void Decode(std::string_view message);
  void Finish();
  /// Decodes a row that came from a cursor instead. The caller must then flush the writer.
  void DecodeCells(Connection::Cells cells);
  /// Returns whether a column that is stored directly has had a value that its type cannot hold.
  bool HasSpecialValues(size_t column) const { return is_special_[column]; }

 private:
  void DecodeRow(WireReader& reader);
  void DecodeCell(size_t column, std::optional<std::string_view> cell);
  void DecodeScalar(size_t column, Wire wire, std::string_view cell);
  void DecodeDirect(size_t column, std::string_view cell);
  void DecodeArray(size_t column, std::string_view cell);
  [[noreturn]] void FailAsGarbled() const;

  std::span<const ColumnPlan> columns_;
  SpoolWriter* writer_;
  const std::string* place_;
  std::vector<bool> is_special_;
  bool has_begun_ = false;
  bool has_ended_ = false;
  std::string array_;
};

}  // namespace tieout::postgres
