#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "result/diff_result.h"

namespace tieout {

/// Holds what a person added to an accepted row.
struct Annotation {
  std::string reason = {};
  /// This is the last day on which the row is accepted, as 2031-04-09, or is empty.
  std::string expires = {};

  auto operator<=>(const Annotation&) const = default;
};

/// Holds one line of a file of accepted rows. docs/repair.md describes the format.
struct AcceptedLine {
  struct Cell {
    std::string name;
    /// This is the value as samples print it, or its digest. It is nullopt for NULL.
    std::optional<std::string> text;
    bool is_digest = false;
  };
  using Cells = std::vector<Cell>;

  Status status = Status::kChanged;
  Cells key = {};
  /// When rows are matched by position, this is the row's number.
  std::optional<uint64_t> row = std::nullopt;
  /// These hold the changed cells of a changed row, or all compared cells of a row on one side.
  Both<Cells> sides = {};
  /// This is empty unless a cell is a digest.
  std::string salt = {};
  Annotation annotation = {};

  /// Throws an error that says what is wrong, but not where.
  static AcceptedLine Parse(std::string_view text);
  /// Returns the line without a line break.
  std::string ToJson() const;
};

}  // namespace tieout
