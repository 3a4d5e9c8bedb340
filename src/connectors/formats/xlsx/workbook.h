#pragma once

#include <string>
#include <vector>

#include "connectors/formats/xlsx/package.h"

namespace tieout {

struct Sheet {
  std::string name;
  /// Empty for a chart or another tab without cells.
  std::string part;
  bool is_visible = true;
};

/// What a workbook says of itself.
struct Workbook {
  /// In the order of their tabs.
  std::vector<Sheet> sheets;
  /// Either may be empty.
  std::string strings_part;
  std::string styles_part;
  bool counts_from_1904 = false;
  /// Its writer asks that all formulas be calculated when it is opened.
  bool wants_calculation = false;

  /// Refuses any other kind of archive.
  static Workbook Read(const Package& package);

  /// By its name, else by its number from 1.
  const Sheet& FindSheet(const std::string& wanted, const std::string& file_name) const;
};

}  // namespace tieout
