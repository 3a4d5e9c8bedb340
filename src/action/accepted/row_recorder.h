#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "action/accepted/accepted_line.h"
#include "values/column_hash.h"

namespace tieout {

/// Says which columns a line holds as digests, and under which salt.
struct Digesting {
  std::string salt = {};
  std::vector<bool> columns = {};
};

/// Records the rows of one diff as lines, and gives lines signatures that are equal if they record the same row. Any
/// thread may use it.
class RowRecorder {
 public:
  RowRecorder(const Pairing& pairing, uint64_t seed);

  const Pairing& pairing() const { return *pairing_; }
  /// Returns the index of a key or compared column.
  std::optional<size_t> FindColumn(const std::string& name) const;

  /// These two give plain values, even for masked columns.
  AcceptedLine Changed(const Both<Batch>& rows, size_t row, std::string_view mask) const;
  AcceptedLine Unpaired(Side side, const Batch& rows, size_t row) const;
  /// Replaces some of a line's plain values with their digests.
  AcceptedLine Digested(const AcceptedLine& line, const Digesting& digesting) const;

  Hash128 Signature(const AcceptedLine& line) const;

 private:
  AcceptedLine::Cell CellOf(Side side, size_t slot, const Batch& rows, size_t row) const;
  /// Appends bytes that are equal for two spellings of one number, time or boolean, such as 1.5 and 1.50.
  void AppendMeaning(Side side, const AcceptedLine::Cell& cell, std::string& to) const;

  const Pairing* pairing_;
  uint64_t seed_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, size_t> slots_;
};

}  // namespace tieout
