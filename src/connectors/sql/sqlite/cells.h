#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "source/spool.h"
#include "tieout/note.h"
#include "values/type.h"

namespace tieout {

/// One value from SQLite, where each cell has its own type, whatever its column declares.
struct SqliteCell {
  enum Kind : uint8_t { kNull, kInteger, kReal, kText, kBlob };

  Kind kind = kNull;
  int64_t integer = 0;
  double real = 0;
  std::string_view bytes = {};

  /// Spools the cell and its kind to a variable-width column, for use while the column's type is not yet known.
  void Pack(SpoolWriter& writer, size_t column) const;
  static SqliteCell Unpack(std::string_view packed);

  /// Spools the cell as `type`, which must come from a `SqliteCensus` that counted this cell.
  void Append(SpoolWriter& writer, size_t column, const Type& type) const;
};

/// Finds the type that holds every cell of a column exactly.
class SqliteCensus {
 public:
  void Count(const SqliteCell& cell);

  /// Returns the column's field. The declared type matters only where the cells do not settle the type.
  Field FieldFor(std::string name, std::string_view declared_type) const;
  /// Returns a note if the column mixes types.
  std::optional<Note> NoteFor(const std::string& source_name, const Field& field) const;

 private:
  bool Has(SqliteCell::Kind kind) const { return counts_[kind] > 0; }

  std::array<uint64_t, 5> counts_ = {};
  /// These bound the integers that were counted. The range always includes 0.
  int64_t least_ = 0;
  int64_t greatest_ = 0;
};

}  // namespace tieout
