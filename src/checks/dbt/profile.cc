#include "checks/dbt/profile.h"

#include <re2/re2.h>

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/yaml_file.h"

namespace tieout {
namespace {

namespace fs = std::filesystem;

Node ReadSettings(const fs::path& path) {
  Variables none;
  none.are_required = false;
  Problems problems;
  Node root = ReadYaml(path, ReadTextFile(path), none, problems);
  problems.ThrowIfAny();
  return root;
}

fs::path ProfilesPath(const DbtOptions& options) {
  if (!options.profiles_dir.empty()) return fs::path(options.profiles_dir) / "profiles.yml";
  if (const char* folder = std::getenv("DBT_PROFILES_DIR")) return fs::path(folder) / "profiles.yml";
  std::error_code ignored;
  fs::path own = fs::path(options.project_dir) / "profiles.yml";
  const char* const home = std::getenv("HOME");
  return fs::exists(own, ignored) || home == nullptr ? own : fs::path(home) / ".dbt/profiles.yml";
}

/// Returns a setting's text with its calls of `env_var` evaluated. No other Jinja is understood.
std::string Rendered(const Node& setting) {
  static const RE2 kCall(
      R"re(\{\{-?\s*env_var\(\s*['"]([^'"]+)['"]\s*(?:,\s*(?:default\s*=\s*)?('[^']*'|"[^"]*"|\w+)\s*)?\))re"
      R"re((?:\s*\|\s*(?:int|string|as_number|as_text|as_bool|as_native))*\s*-?\}\})re");
  std::string text;
  std::string_view rest = setting.text;
  for (size_t open = 0; (open = std::min(rest.find("{{"), rest.find("{%"))) != std::string_view::npos;) {
    text += rest.substr(0, open);
    rest.remove_prefix(open);
    std::string name;
    std::string fallback;
    if (!RE2::Consume(&rest, kCall, &name, &fallback))
      Fail("{}: {} holds Jinja other than env_var; give the connection with {}", setting.place, setting.key,
           "uri"_option);
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr && fallback.empty()) Fail("{}: the variable {} is not set; export it", setting.place, name);
    if (value != nullptr) {
      text += value;
    } else {
      text += IsWordCharacter(fallback[0]) ? fallback : fallback.substr(1, fallback.size() - 2);
    }
  }
  return text += rest;
}

const Node& NamedMember(const Node& map, const std::string& name, std::string_view kind) {
  if (const Node& member = map[name]) return member;
  std::vector<std::string> names;
  names.reserve(map.children.size());
  for (const Node& member : map.children) names.push_back(member.key);
  Fail("{}: there is no {} \"{}\"; {}", map.place, kind, name, Suggest(name, names));
}

/// Turns one target of a profile into a URL.
class TargetUrl {
 public:
  TargetUrl(const Node& target, std::string database) : target_(&target), database_(std::move(database)) {}

  std::string Of(const std::string& type) {
    url_.scheme = type;
    if (type == "postgres" || type == "redshift") {
      url_.scheme = "postgresql";
      SignIn(Setting({"host"}), Database({"dbname", "database"}));
      Pass({"sslmode", "sslcert", "sslkey", "sslrootcert", "connect_timeout"});
      if (const std::string role = Setting({"role"}); !role.empty())
        url_.parameters.emplace_back("options", "-c role=" + ReplaceAll(role, ' ', "\\ "));
    } else if (type == "mysql" || type == "mariadb") {
      SignIn(Setting({"server", "host"}), Setting({"schema", "database"}));
    } else if (type == "snowflake") {
      SignIn(Setting({"account"}), Database({"database"}));
      if (!url_.password) RefuseTarget("signs in without a password");
      Pass({"warehouse", "role"});
    } else if (type == "databricks") {
      const std::string path = Setting({"http_path"});
      SignIn(Setting({"host"}), path.substr(path.starts_with('/') ? 1 : 0));
      url_.user = "token";
      url_.password = Setting({"token"});
      url_.port = "443";
      if (url_.password->empty()) RefuseTarget("signs in without a token");
    } else if (type == "bigquery") {
      url_.path = Setting({"execution_project", "project", "database"});
    } else {
      RefuseTarget(fmt::format("has the type \"{}\"", type));
    }
    return url_.ToString();
  }

 private:
  /// Returns the first of these settings that the target has.
  std::string Setting(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (const Node& setting = (*target_)[name]) return Rendered(setting);
    }
    return {};
  }
  std::string Database(std::initializer_list<const char*> names) const {
    return database_.empty() ? Setting(names) : database_;
  }

  void SignIn(std::string host, std::string path) {
    url_.host = std::move(host);
    url_.path = std::move(path);
    url_.port = Setting({"port"});
    url_.user = Setting({"user", "username"});
    if (std::string password = Setting({"password", "pass"}); !password.empty()) url_.password = std::move(password);
  }

  void Pass(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (std::string value = Setting({name}); !value.empty()) url_.parameters.emplace_back(name, std::move(value));
    }
  }

  [[noreturn]] void RefuseTarget(const std::string& reason) const {
    Fail("{}: the target {} {}, so tieout cannot make a connection from it; give one with {}", target_->place,
         target_->key, reason, "uri"_option);
  }

  const Node* target_;
  std::string database_;
  Url url_ = {};
};

}  // namespace

DbtProfile::DbtProfile(const DbtOptions& options) : project_folder_(options.project_dir) {
  const fs::path project = fs::path(options.project_dir) / "dbt_project.yml";
  std::error_code ignored;
  if (options.profile.empty() && !fs::exists(project, ignored))
    Fail("{} does not exist; name the project's folder with {}", project.string(), "project-dir"_option);
  const std::string name = options.profile.empty() ? Rendered(ReadSettings(project)["profile"]) : options.profile;
  const fs::path profiles = ProfilesPath(options);
  if (!fs::exists(profiles, ignored))
    Fail("{} does not exist; name its folder with {}", profiles.string(), "profiles-dir"_option);
  const Node all = ReadSettings(profiles);
  profile_ = NamedMember(all, name, "profile");
}

std::string DbtProfile::AddressOf(const std::string& target, const std::string& database) const {
  std::string name = target;
  if (const char* chosen = std::getenv("DBT_TARGET"); name.empty() && chosen != nullptr) name = chosen;
  if (name.empty()) name = profile_["target"] ? Rendered(profile_["target"]) : "default";
  if (!profile_["outputs"]) Fail("{}: the profile {} has no outputs; add a target", profile_.place, profile_.key);
  const Node& output = NamedMember(profile_["outputs"], name, "target");
  const std::string type = Rendered(output["type"]);
  if (type == "duckdb") return fs::absolute(fs::path(project_folder_) / Rendered(output["path"])).lexically_normal();
  return TargetUrl(output, database).Of(type);
}

}  // namespace tieout
