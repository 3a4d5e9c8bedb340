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

/// In SQLite each cell has a type of its own, whatever its column declares.
struct SqliteCell {
  enum Kind : uint8_t { kNull, kInteger, kReal, kText, kBlob };

  Kind kind = kNull;
  int64_t integer = 0;
  double real = 0;
  std::string_view bytes = {};

  /// Spools it with its kind, in a column of varying width, for when the column's type is not known yet.
  void Pack(SpoolWriter& writer, size_t column) const;
  static SqliteCell Unpack(std::string_view packed);

  /// Spools it as a cell of the type that a sniffer with this cell in it gave.
  void Append(SpoolWriter& writer, size_t column, const Type& type) const;
};

/// Finds the type that holds every cell of a column exactly.
class SqliteCensus {
 public:
  void Count(const SqliteCell& cell);

  /// The declared type only decides where the cells leave it open.
  Field FieldFor(std::string name, std::string_view declared_type) const;
  /// For a column of mixed types.
  std::optional<Note> NoteFor(const std::string& source_name, const Field& field) const;

 private:
  bool Has(SqliteCell::Kind kind) const { return counts_[kind] > 0; }

  std::array<uint64_t, 5> counts_ = {};
  /// Of the integers, and 0.
  int64_t least_ = 0;
  int64_t greatest_ = 0;
};

}  // namespace tieout
