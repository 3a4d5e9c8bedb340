#pragma once

#include <string>
#include <vector>

#include "connectors/formats/xlsx/package.h"

namespace tieout {

struct Sheet {
  std::string name;
  /// The part that holds the cells. It is empty for a chart or another tab without cells.
  std::string part;
  bool is_visible = true;
};

/// Holds a workbook's metadata: its sheets, shared parts and settings.
struct Workbook {
  /// The sheets are in the order of their tabs.
  std::vector<Sheet> sheets;
  /// Either of these part names may be empty.
  std::string strings_part;
  std::string styles_part;
  bool counts_from_1904 = false;
  /// Whether the writer asks for all formulas to be recalculated when the workbook is opened.
  bool wants_calculation = false;

  /// Reads the metadata. Fails if the archive is not a workbook.
  static Workbook Read(const Package& package);

  /// Finds a sheet by its name or, failing that, by its number, counted from 1.
  const Sheet& FindSheet(const std::string& wanted, const std::string& file_name) const;
};

}  // namespace tieout
