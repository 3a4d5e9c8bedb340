#include "checks/dbt/dbt_suite.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/error.h"
#include "base/side.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/dbt/manifest.h"
#include "checks/dbt/profile.h"

namespace tieout {
namespace {

/// Returns JSON, which is also YAML, in which nothing reads as a variable.
std::string AsYaml(const nlohmann::ordered_json& value) {
  std::string text = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // In compact JSON, only a string can hold two opening braces in a row.
  for (size_t at = 0; (at = text.find("{{", at)) != std::string::npos;) text.replace(at + 1, 1, "\\u007b");
  return text;
}

/// Gives each connection a datasource. Production is the left side.
class Connections {
 public:
  Connections(const DbtOptions& options, DbtSuite& suite) : options_(&options), suite_(&suite) {}

  std::string AddressOf(Side side, const DbtModel& model) {
    const bool is_apart = side == kLeft && !(options_->state_uri + options_->state_target).empty();
    if (const std::string& uri = is_apart ? options_->state_uri : options_->uri; !uri.empty())
      return SchemeOf(uri).empty() ? std::filesystem::absolute(uri).string() : uri;
    if (!profile_) profile_.emplace(*options_);
    return profile_->AddressOf(is_apart ? options_->state_target : options_->target, model.database);
  }

  std::string NameOf(Side side, const std::string& address) {
    const auto [entry, is_new] = names_[side].try_emplace(address, side == kLeft ? "production" : "branch");
    std::string& name = entry->second;
    if (!is_new) return name;
    if (names_[side].size() > 1) name += fmt::format("_{}", names_[side].size());
    std::string variable = "DBT_" + name;
    for (char& c : variable) c = static_cast<char>(std::toupper(c));
    suite_->variables[variable] = address;
    const std::string scheme = SchemeOf(address);
    std::string type = scheme.empty() ? "duckdb" : scheme;
    if (Among(scheme, {"postgres", "mariadb"})) type = scheme == "postgres" ? "postgresql" : "mysql";
    yaml_ += fmt::format("  - {{name: {}, type: {}, {}: \"{{{{ {} }}}}\"}}\n", name, AsYaml(type),
                         scheme.empty() ? "path" : "uri", variable);
    return name;
  }

  const std::string& yaml() const { return yaml_; }

 private:
  const DbtOptions* options_;
  DbtSuite* suite_;
  std::optional<DbtProfile> profile_;
  Both<std::map<std::string, std::string>> names_;
  std::string yaml_;
};

nlohmann::ordered_json CheckFor(const std::string& name, const Both<const DbtModel*>& models,
                                Connections& connections) {
  const DbtModel& branch = *models[kRight];
  const Both<std::string> addresses = {connections.AddressOf(kLeft, *models[kLeft]),
                                       connections.AddressOf(kRight, branch)};
  if (addresses[kLeft] == addresses[kRight] && models[kLeft]->relation == branch.relation) {
    Fail(
        "{} would be compared with itself, since both manifests put it in {}; give {} the manifest of production, or "
        "name production's connection with {}",
        name, branch.relation, "state"_option, "state-target"_option);
  }
  nlohmann::ordered_json check = {{"name", name},
                                  {"type", "data_diff"},
                                  {"datasource", connections.NameOf(kLeft, addresses[kLeft])},
                                  {"dataset", models[kLeft]->relation},
                                  {"compare_datasource", connections.NameOf(kRight, addresses[kRight])},
                                  {"compare_dataset", branch.relation}};
  if (!branch.key.empty()) check["key"] = branch.key;
  if (branch.key.empty() && !branch.rules.contains("key")) check["distinct"] = false;
  for (const auto& [key, value] : branch.rules.items()) check[key] = value;
  return check;
}

}  // namespace

DbtSuite DbtSuite::Draft(const DbtOptions& options) {
  const DbtManifest state = DbtManifest::Read(options.state);
  const DbtManifest branch = DbtManifest::Read(std::filesystem::path(options.project_dir) / options.target_path);
  std::error_code ignored;
  if (std::filesystem::equivalent(state.path(), branch.path(), ignored))
    Fail("{} is the branch's own manifest; keep production's in another folder, and give that to {}", state.path(),
         "state"_option);
  DbtSuite suite{.path = std::filesystem::path(branch.path()).replace_filename("tieout.yaml")};
  Connections connections(options, suite);
  const std::set<std::string> affected = branch.AffectedSince(state);
  const auto has_table = [](const DbtManifest& manifest, const std::string& id) {
    return manifest.models().contains(id) && !manifest.models().at(id).relation.empty();
  };
  std::string checks;
  std::set<std::string> names;
  std::vector<std::string> added;
  std::vector<std::string> removed;
  for (const auto& [id, model] : branch.models()) {
    if (!affected.contains(id) || model.relation.empty()) continue;
    if (!has_table(state, id)) {
      added.push_back(model.name);
      continue;
    }
    // Two packages may each have a model of one name.
    const std::string& name = names.insert(model.name).second ? model.name : id;
    checks += "  - " + AsYaml(CheckFor(name, {&state.models().at(id), &model}, connections)) + "\n";
    ++suite.checks;
  }
  for (const auto& [id, model] : state.models()) {
    if (!model.relation.empty() && !has_table(branch, id)) removed.push_back(model.name);
  }
  constexpr size_t kMostNamed = 30;
  if (suite.checks == 0) suite.remarks.emplace_back("the branch affects no model that production has");
  if (!added.empty()) suite.remarks.push_back("only in the branch, so not compared: " + SomeOf(added, kMostNamed));
  if (!removed.empty()) suite.remarks.push_back("only in production, so not compared: " + SomeOf(removed, kMostNamed));
  suite.yaml = fmt::format("# tieout dbt writes this file on each run.\nversion: 1\nname: {}\n",
                           AsYaml(branch.project().empty() ? "dbt" : branch.project()));
  if (suite.checks > 0) suite.yaml += fmt::format("datasources:\n{}checks:\n{}", connections.yaml(), checks);
  return suite;
}

}  // namespace tieout
