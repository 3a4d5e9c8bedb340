#pragma once

#include <string>
#include <vector>

#include "plan/diff_spec.h"
#include "result/remedy.h"

namespace tieout {

/// Gathers the remedies of several rules into options that can be given together.
class RuleSet {
 public:
  void Rename(const Both<std::string>& names) { renames_.push_back(RenameSetting(names)); }
  /// Adds a remedy after those that the column has. Returns it with their expressions worked into its own.
  Remedy Add(const Both<std::string>& names, const Remedy& remedy);

  std::vector<Setting> settings() const;
  /// Returns the spec as it would be if the user had added these options. It has a hidden copy of each column that they
  /// rewrite, because a slice speaks of the column as it was read.
  DiffSpec AppliedTo(DiffSpec spec) const;

  static Setting RenameSetting(const Both<std::string>& names) {
    return {"rename"_option, {names[kLeft], names[kRight]}};
  }

 private:
  struct OfColumn {
    Both<std::string> names;
    Remedy remedy;
  };

  std::vector<Setting> renames_;
  std::vector<OfColumn> columns_;
};

}  // namespace tieout
