#include "checks/datasource.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/option_keys.h"
#include "connectors/open.h"

namespace tieout {
namespace {

using enum Key::Shape;

/// Returns the datasource's `uri`, with its parts replaced by keys such as `host` and `password` where they are given.
std::string ServerUrl(const Node& node) {
  const std::string& uri = node["uri"].text;
  const auto overrides = [&](const char* key) { return static_cast<bool>(node[key]); };
  if (!uri.empty() &&
      std::ranges::none_of(std::array{"host", "port", "db_name", "user", "password", "options"}, overrides))
    return uri;
  Url url = Url::Parse(uri.empty() ? node["type"].text + "://" : uri);
  const auto take = [&](const char* key, std::string& part) { part = node[key] ? node[key].text : part; };
  take("host", url.host);
  take("port", url.port);
  take("db_name", url.path);
  take("user", url.user);
  if (node["password"]) url.password = node["password"].text;
  for (const ColumnSetting& option : node["options"].pairs()) url.parameters.emplace_back(option.column, option.text);
  return url.ToString();
}

}  // namespace

const Keys& Datasource::keys() {
  static const Keys kKeys = {
      Key{"name", kText, "what checks call it"}.Required(),
      Key{"type", kText, "its kind"}.Required().OneOf(
          {"files", "postgresql", "mysql", "sqlite", "duckdb", "adbc", "snowflake", "databricks", "bigquery"}),
      {"path", kText, "a folder, an s3:// prefix, or a SQLite or DuckDB file; relative to this file"},
      {"uri", kText, "a server's URL, as tieout diff takes it but without #TABLE"},
      {"host", kText, "in place of the uri's; for adbc the driver"},
      {"port", kCount, "in place of the uri's"},
      {"db_name", kText, "in place of the uri's"},
      {"user", kText, "in place of the uri's"},
      {"password", kText, "in place of the uri's; best given as {{ VARIABLE }}"},
      {"options", kPairs, "further parameters of the URL, such as sslmode"},
      ReadKey("read", "how to read its files"),
  };
  return kKeys;
}

std::optional<Datasource> Datasource::Parse(const Node& node, const std::filesystem::path& folder, Problems& problems) {
  const size_t before = problems.count();
  if (!Validate(node, keys(), "a datasource", problems)) return std::nullopt;
  Datasource source{.name = node["name"].text, .type = node["type"].text, .address = node["path"].text, .read = {}};
  const bool is_local = Among(source.type, {"files", "sqlite", "duckdb"});
  for (const Node& member : node.children) {
    const bool is_for_servers = Among(member.key, {"uri", "host", "port", "db_name", "user", "password", "options"});
    if (is_local ? is_for_servers : member.key == "path")
      problems.Add(member, fmt::format("a {} datasource takes {}, not {}", source.type,
                                       is_local ? "path" : "uri or host", member.key));
  }
  const std::string scheme = SchemeOf(node["uri"].text);
  if (is_local && source.address.empty()) problems.Add(node, fmt::format("a {} datasource needs path", source.type));
  if (!is_local && node["uri"] && !node["uri"].text.starts_with("{{") && scheme != source.type &&
      !Among(source.type + ":" + scheme, {"postgresql:postgres", "mysql:mariadb"})) {
    problems.Add(node["uri"], fmt::format("the uri of a {0} datasource begins with {0}://", source.type));
  }
  if (node["uri"].text.find('#') != std::string::npos)
    problems.Add(node["uri"],
                 "a uri names no table, so it has no #; in a password, write it as %23 or use the password key");
  try {
    ApplyRead(node["read"], source.read);
  } catch (const Error& error) {
    problems.Add(node["read"], Explain(error, OptionSpelling::kSuiteKeys));
  }
  if (problems.count() > before || (!is_local && node["uri"] && scheme.empty())) return std::nullopt;
  if (!is_local) source.address = ServerUrl(node);
  if (is_local && SchemeOf(source.address).empty()) source.address = (folder / source.address).lexically_normal();
  return source;
}

std::vector<std::string> Datasource::ListTables(Context& context) const {
  if (is_database()) return OpenDatabase(address, context)->ListTables();
  std::vector<std::string> names;
  for (const LakeTable& table : ListLakeTables(address, context)) {
    if (names.empty() || names.back() != table.name) names.push_back(table.name);
  }
  return names;
}

std::string Datasource::Locate(const std::string& dataset, FolderListings& folders, Context& context) const {
  if (is_database()) return address + "#" + dataset;
  std::string path = address == "." ? dataset : address + (address.ends_with('/') ? "" : "/") + dataset;
  const std::vector<std::string> found = folders.Find(address, dataset, context);
  if (found.size() > 1)
    Fail("the dataset \"{}\" of {} could be any of {}; name the one that you mean in full", dataset, name,
         SomeOf(found));
  if (found.size() == 1) return found[0];
  // A dataset that the listing lacks may still be a file's full name, a deeper path, a glob or a Delta version.
  if (dataset.find_first_of("./*?[@") != std::string::npos) return path;
  Fail("{} ({}) has no dataset \"{}\"; {}", name, address, dataset, Suggest(dataset, ListTables(context)));
}

}  // namespace tieout
