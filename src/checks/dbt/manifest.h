#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace tieout {

/// Describes a model, a seed or a snapshot of a dbt project.
struct DbtModel {
  std::string name;
  std::string database;
  /// This is the table's name as SQL writes it. It is empty for an ephemeral model.
  std::string relation;
  /// This is empty if the project does not say what tells the rows apart.
  std::vector<std::string> key;
  /// Holds the keys of a check that the project gives under `meta.tieout`.
  nlohmann::json rules;
};

/// Holds what a dbt project's manifest.json says of its tables.
class DbtManifest {
 public:
  /// `path` is the file, or the folder that holds it.
  static DbtManifest Read(const std::string& path);

  const std::string& path() const { return path_; }
  const std::string& project() const { return project_; }
  /// Maps dbt's unique ids to the models.
  const std::map<std::string, DbtModel>& models() const { return models_; }
  /// Returns the ids of all that is new or was changed since `state`, and of all that is downstream of those.
  std::set<std::string> AffectedSince(const DbtManifest& state) const;

 private:
  struct Definition {
    /// Holds all that may change the rows that this node gives.
    nlohmann::json content;
    std::vector<std::string> parents;
  };

  void Define(const nlohmann::json& manifest);
  void TakeKeysFromTests(const nlohmann::json& nodes);

  std::string path_;
  std::string project_;
  std::map<std::string, DbtModel> models_;
  /// Holds the models, macros and sources.
  std::map<std::string, Definition> definitions_;
};

}  // namespace tieout
