#include "checks/suite.h"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <memory>
#include <new>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "base/sha256.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/defaults.h"
#include "checks/yaml_file.h"

namespace tieout {
namespace {

namespace fs = std::filesystem;
using enum Key::Shape;

std::vector<std::string> Glob(const fs::path& folder, const std::string& pattern) {
  std::string escaped;
  for (const char c : folder.string())
    (escaped += std::string_view("*?[\\").find(c) == std::string_view::npos ? "" : "\\") += c;
  glob_t found{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
  // A folder that cannot be read is an error, because skipping it would silently drop its checks.
  const auto stops = [](const char* /*path*/, int reason) {
    return static_cast<int>(reason != ENOENT && reason != ENOTDIR);
  };
  const int status = glob((fs::path(escaped) / pattern).c_str(), 0, stops, &found);
  if (status == GLOB_NOSPACE) throw std::bad_alloc();
  if (status == GLOB_ABORTED)
    Fail("includes: cannot list a folder of {}: {}; check its permissions", (folder / pattern).string(),
         SystemReason());
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

class Loader {
 public:
  Loader(const std::string& path, bool needs_variables, const std::map<std::string, std::string>& given_variables)
      : suite_{.path = path, .name = fs::path(path).filename(), .datasources = {}, .checks = {}, .webhook = {}} {
    variables_.are_required = needs_variables;
    variables_.given = given_variables;
    variables_.ReadFile(fs::path(path).parent_path() / ".env", problems_);
    variables_.ReadFile(".env", problems_);
  }

  Suite Load() {
    const Node root = ReadFile(suite_.path);
    if (root["name"]) suite_.name = root["name"].text;
    suite_.requires_coverage = root["require_coverage"].is_true();
    suite_.sha256 = Sha256(texts_);
    ApplyDefaults();
    std::map<std::string, std::string> places;
    for (const Node& node : checks_) {
      if (std::optional<Check> check = Check::Parse(node, suite_.datasources, problems_))
        suite_.checks.push_back(std::move(*check));
      RefuseRepeat("check", node, places);
    }
    for (const Check& check : suite_.checks) {
      const Node& watched = check.definition["check"];
      const auto gives_it = [&](const auto& other) {
        return other.first != check.name && IsResultNameOf(watched.text, other.first);
      };
      if (!watched || std::ranges::any_of(places, gives_it)) continue;
      std::vector<std::string> names;
      names.reserve(places.size());
      for (const auto& [name, place] : places) names.push_back(name);
      problems_.Add(watched, fmt::format("no other check gives a result named \"{}\"; {}", watched.text,
                                         Suggest(watched.text, names)));
    }
    problems_.ThrowIfAny();
    return std::move(suite_);
  }

 private:
  void RefuseRepeat(std::string_view kind, const Node& node, std::map<std::string, std::string>& places) {
    const Node& name = node["name"];
    if (name && !places.emplace(name.text, name.place).second)
      problems_.Add(name, fmt::format("the {} at {} is named \"{}\" too; give each its own name", kind,
                                      places[name.text], name.text));
  }

  Node ReadFile(const std::string& path) {
    std::error_code ignored;
    open_.push_back(fs::weakly_canonical(path, ignored));
    read_.insert(open_.back());
    const std::string text = ReadTextFile(path);
    texts_ += text;
    const size_t first_check = checks_.size();
    Node root = ReadYaml(path, text, variables_, problems_);
    if (root) Validate(root, Suite::keys(), "a suite", problems_);
    const fs::path folder = fs::path(path).parent_path();
    for (const std::string& pattern : root["includes"].texts()) Include(root["includes"], folder, pattern);
    for (const Node& node : ItemsOf(root["datasources"])) {
      // An invalid datasource is replaced by a stub of the same name, so that its checks are not blamed too.
      suite_.datasources.push_back(std::make_shared<Datasource>(
          Datasource::Parse(node, folder, problems_)
              .value_or(Datasource{.name = node["name"].text, .type = {}, .address = {}, .read = {}})));
      RefuseRepeat("datasource", node, datasource_places_);
    }
    for (const Node& check : ItemsOf(root["checks"])) checks_.push_back(Prepared(check, folder));
    if (root["defaults"]) defaults_.push_back({Prepared(root["defaults"], folder), first_check, checks_.size()});
    if (const Node& webhook = root["webhook"]) {
      suite_.webhook = webhook.text;
      if (!webhook.text.empty() && !webhook.text.starts_with("{{") && !Among(SchemeOf(webhook.text), {"http", "https"}))
        problems_.Add(webhook, "webhook takes a URL that begins with https://");
    }
    open_.pop_back();
    return root;
  }

  Node Prepared(const Node& written, const fs::path& folder) {
    Node map = WithSuiteKeys(written, problems_);
    // Accepted rows are kept with the suite, so their paths are taken from its folder, as a datasource's is.
    for (Node& member : map.children) {
      if (Among(member.key, {"accepted", "write_accepted"}) && !member.text.empty()) member.text = folder / member.text;
    }
    return map;
  }

  void ApplyDefaults() {
    for (size_t i = 0; i < checks_.size(); ++i) {
      std::vector<const Node*> levels;
      for (const FileDefaults& file : defaults_) {
        if (file.first_check <= i && i < file.end_check) levels.push_back(&file.keys);
      }
      checks_[i] = WithDefaults(std::move(checks_[i]), levels);
    }
    for (const FileDefaults& file : defaults_) ValidateDefaults(file.keys, checks_, problems_);
  }

  static std::span<const Node> ItemsOf(const Node& list) {
    return list.kind == Node::Kind::kList ? std::span(list.children) : std::span<const Node>();
  }

  void Include(const Node& includes, const fs::path& folder, const std::string& pattern) {
    const std::vector<std::string> paths = Glob(folder, pattern);
    const bool has_wildcard = pattern.find_first_of("*?[") != std::string::npos;
    if (paths.empty())
      problems_.Add(includes, fmt::format("no file fits \"{}\"; the path is taken from this file's folder", pattern));
    for (const std::string& path : paths) {
      std::error_code ignored;
      const fs::path identity = fs::weakly_canonical(path, ignored);
      // A glob such as `*.yaml` may match the file that holds it, and that does not count as a cycle.
      if (std::ranges::count(open_, identity) > 0 && !(has_wildcard && identity == open_.back())) {
        problems_.Add(
            includes,
            fmt::format("{} includes this file in turn, which makes a cycle; take one of the includes out", path));
      } else if (!read_.contains(identity)) {
        try {
          ReadFile(fs::path(path).lexically_normal());
        } catch (const Error& error) {
          open_.pop_back();
          problems_.Add(includes, error.what());
        }
      }
    }
  }

  /// A file's defaults cover its own checks and those that it includes.
  struct FileDefaults {
    Node keys;
    size_t first_check;
    size_t end_check;
  };

  Suite suite_;
  std::string texts_;
  std::vector<FileDefaults> defaults_;
  Problems problems_;
  Variables variables_;
  std::vector<Node> checks_;
  std::map<std::string, std::string> datasource_places_;
  /// `open_` is the chain of includes that is being read, and `read_` holds every file that has been opened so far.
  std::vector<fs::path> open_;
  std::set<fs::path> read_;
};

}  // namespace

const Keys& Suite::keys() {
  static const Keys kKeys = {
      {"checks", kRecords, "what to check"},
      {"datasources", kRecords, "the folders and databases that checks name"},
      {"defaults", kSection, "keys for every check whose type takes them"},
      {"require_coverage", kSwitch, "fail if a table or column is neither compared nor left out on purpose"},
      Key{"version", kText, "of this format"}.OneOf({"1"}),
      {"name", kText, "what the history knows this suite by; its file's name unless given"},
      {"includes", kTexts, "further files, or globs of them, whose datasources and checks come first"},
      {"webhook", kText, "a URL that is sent a message in Slack's form when a run does not pass"},
  };
  return kKeys;
}

Suite Suite::Load(const std::string& path, bool needs_variables,
                  const std::map<std::string, std::string>& given_variables) {
  return Loader(path, needs_variables, given_variables).Load();
}

std::string Suite::DefaultStore(const std::string& suite_path) {
  return fs::path(suite_path).parent_path() / ".tieout/history.db";
}

std::vector<const Check*> Suite::Select(const std::vector<std::string>& patterns) const {
  std::set<std::string> unused(patterns.begin(), patterns.end());
  std::set<std::string> all_words;
  std::vector<const Check*> selected;
  for (const Check& check : checks) {
    std::vector<std::string> words = check.definition["tags"].texts();
    words.push_back(check.name);
    bool is_wanted = patterns.empty();
    for (const std::string& pattern : patterns) {
      const auto fits = [&](const std::string& word) {
        return word == pattern || fnmatch(pattern.c_str(), word.c_str(), 0) == 0;
      };
      if (std::ranges::none_of(words, fits)) continue;
      is_wanted = true;
      unused.erase(pattern);
    }
    if (is_wanted && check.is_enabled) selected.push_back(&check);
    all_words.insert(words.begin(), words.end());
  }
  if (!unused.empty()) {
    Fail("{} {}: no check has that name or tag; {}", "select"_option, *unused.begin(),
         Suggest(*unused.begin(), std::vector(all_words.begin(), all_words.end())));
  }
  if (selected.empty())
    Fail("{} has no enabled check{}, so nothing could fail; add or enable one", path,
         patterns.empty() ? "" : " among those selected");
  return selected;
}

}  // namespace tieout
