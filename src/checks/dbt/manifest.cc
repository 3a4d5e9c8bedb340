#include "checks/dbt/manifest.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

using nlohmann::json;

/// Returns null if the path leads nowhere.
const json& At(const json& value, const char* path) {
  static const json kNull;
  const json::json_pointer pointer(path);
  return value.contains(pointer) ? value.at(pointer) : kNull;
}

std::string TextOf(const json& value) { return value.is_string() ? value.get<std::string>() : ""; }

/// Returns the columns of a list or a text, or none if any is an expression.
std::vector<std::string> ColumnsIn(const json& value) {
  std::vector<std::string> columns;
  for (const json& item : value) {
    for (const std::string& part : Split(TextOf(item), ',')) {
      const std::string_view name = Trim(part);
      const bool is_quoted =
          name.size() > 2 && (name[0] == '"' || name[0] == '`') && name.find(name[0], 1) == name.size() - 1;
      if (!is_quoted && (name.empty() || !std::ranges::all_of(name, IsWordCharacter))) return {};
      columns.emplace_back(is_quoted ? name.substr(1, name.size() - 2) : name);
    }
  }
  return columns;
}

std::vector<std::string> ConstrainedColumns(const json& node, const std::string& type) {
  for (const json& constraint : At(node, "/constraints")) {
    if (At(constraint, "/type") == type) return ColumnsIn(At(constraint, "/columns"));
  }
  for (const json& column : At(node, "/columns")) {
    for (const json& constraint : At(column, "/constraints")) {
      if (At(constraint, "/type") == type) return {TextOf(At(column, "/name"))};
    }
  }
  return {};
}

std::vector<std::string> DeclaredKey(const json& node) {
  std::vector<std::string> unique_key = ColumnsIn(At(node, "/config/unique_key"));
  // A snapshot has a row for each version of a key.
  if (At(node, "/resource_type") == "snapshot" && !unique_key.empty()) {
    const std::string renamed = TextOf(At(node, "/config/snapshot_meta_column_names/dbt_valid_from"));
    unique_key.push_back(renamed.empty() ? "dbt_valid_from" : renamed);
  }
  for (const auto& key : {unique_key, ConstrainedColumns(node, "primary_key"), ConstrainedColumns(node, "unique")}) {
    if (!key.empty()) return key;
  }
  return {};
}

/// Leaves out the settings that say where a table is, or who may see it.
json ConfigOfRows(const json& node) {
  json config = At(node, "/unrendered_config");
  for (const char* name :
       {"access", "alias", "database", "docs", "grants", "group", "meta", "persist_docs", "schema", "tags"}) {
    if (config.is_object()) config.erase(name);
  }
  return config;
}

bool HoldsRows(const json& node) { return Among(TextOf(At(node, "/resource_type")), {"model", "seed", "snapshot"}); }

}  // namespace

DbtManifest DbtManifest::Read(const std::string& path) {
  DbtManifest read;
  std::error_code ignored;
  read.path_ = path.ends_with(".json") && !std::filesystem::is_directory(path, ignored)
                   ? path
                   : (std::filesystem::path(path) / "manifest.json").lexically_normal().string();
  std::ifstream file(read.path_);
  if (!file) Fail("{}: {}; dbt build writes it, in the project's target folder", read.path_, SystemReason());
  const json manifest = json::parse(file, nullptr, /*allow_exceptions=*/false);
  const json& nodes = At(manifest, "/nodes");
  if (!nodes.is_object() ||
      TextOf(At(manifest, "/metadata/dbt_schema_version")).find("/manifest/") == std::string::npos)
    Fail("{} is not a whole manifest of dbt; copy it again, or run dbt parse", read.path_);
  read.project_ = TextOf(At(manifest, "/metadata/project_name"));
  for (const auto& [id, node] : nodes.items()) {
    if (!HoldsRows(node)) continue;
    const json& version = At(node, "/version");
    const json& rules = At(node, "/config/meta/tieout");
    DbtModel& model = read.models_[id] = {.name = TextOf(At(node, "/name")),
                                          .database = TextOf(At(node, "/database")),
                                          .relation = TextOf(At(node, "/relation_name")),
                                          .key = DeclaredKey(node),
                                          .rules = rules.is_null() ? At(node, "/meta/tieout") : rules};
    if (!version.is_null()) model.name += ".v" + (version.is_string() ? TextOf(version) : version.dump());
    if (!model.rules.is_null() && !model.rules.is_object())
      Fail("{}: meta.tieout of {} takes the keys of a check, such as ignore: [loaded_at]", read.path_, model.name);
    if (At(node, "/config/materialized") == "ephemeral") {
      model.relation.clear();
    } else if (model.relation.empty()) {
      Fail("{} names no table for {}; write it again with dbt compile", read.path_, model.name);
    }
  }
  read.Define(manifest);
  read.TakeKeysFromTests(nodes);
  return read;
}

void DbtManifest::Define(const json& manifest) {
  const auto define = [&](const std::string& id, const json& node, json content) {
    Definition& definition = definitions_[id] = {.content = std::move(content), .parents = {}};
    for (const char* kind : {"/depends_on/nodes", "/depends_on/macros"}) {
      for (const json& parent : At(node, kind)) definition.parents.push_back(TextOf(parent));
    }
  };
  for (const auto& [id, node] : At(manifest, "/nodes").items()) {
    if (HoldsRows(node)) define(id, node, json::array({At(node, "/checksum"), ConfigOfRows(node)}));
  }
  for (const auto& [id, macro] : At(manifest, "/macros").items()) define(id, macro, At(macro, "/macro_sql"));
  for (const auto& [id, source] : At(manifest, "/sources").items()) define(id, source, At(source, "/identifier"));
}

void DbtManifest::TakeKeysFromTests(const json& nodes) {
  for (const json& test : nodes) {
    const auto model = models_.find(TextOf(At(test, "/attached_node")));
    // A test with a condition says nothing of the other rows.
    if (model == models_.end() || !model->second.key.empty() || !At(test, "/config/where").is_null()) continue;
    const json& kind = At(test, "/test_metadata/name");
    if (kind == "unique") model->second.key = ColumnsIn(At(test, "/test_metadata/kwargs/column_name"));
    if (kind == "unique_combination_of_columns")
      model->second.key = ColumnsIn(At(test, "/test_metadata/kwargs/combination_of_columns"));
  }
}

std::set<std::string> DbtManifest::AffectedSince(const DbtManifest& state) const {
  std::map<std::string, std::vector<std::string>> children;
  std::vector<std::string> pending;
  for (const auto& [id, definition] : definitions_) {
    for (const std::string& parent : definition.parents) children[parent].push_back(id);
    const auto before = state.definitions_.find(id);
    if (before == state.definitions_.end() || before->second.content != definition.content) pending.push_back(id);
  }
  std::set<std::string> affected;
  while (!pending.empty()) {
    const std::string id = std::move(pending.back());
    pending.pop_back();
    if (affected.insert(id).second) std::ranges::copy(children[id], std::back_inserter(pending));
  }
  return affected;
}

}  // namespace tieout
