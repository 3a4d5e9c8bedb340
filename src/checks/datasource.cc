#include "checks/datasource.h"

#include <algorithm>

#include "base/connection_string.h"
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
  if (node["type"].text == "iceberg") url.scheme = uri.empty() ? "iceberg+https" : uri.substr(0, uri.find("://"));
  const auto take = [&](const char* key, std::string& part) { part = node[key] ? node[key].text : part; };
  take("host", url.host);
  take("port", url.port);
  take("db_name", url.path);
  take("user", url.user);
  if (node["password"]) url.password = node["password"].text;
  for (const ColumnSetting& option : node["options"].pairs()) url.parameters.emplace_back(option.column, option.text);
  return url.ToString();
}

/// Returns the datasource's `uri`, with the attributes that `user`, `password` and `options` give.
std::string OdbcAddress(const Node& node) {
  ConnectionString address = ConnectionString::Parse(node["uri"] ? node["uri"].text : "odbc:");
  if (node["user"]) address.Set("UID", node["user"].text);
  if (node["password"]) address.Set("PWD", node["password"].text);
  for (const ColumnSetting& option : node["options"].pairs()) address.Set(option.column, option.text);
  return address.address;
}

void CheckOdbcKeys(const Node& node, Problems& problems) {
  for (const char* key : {"host", "port", "db_name"}) {
    if (node[key])
      problems.Add(node[key], fmt::format("drivers differ in their name for {}, so give it in uri or options", key));
  }
  const Node& uri = node["uri"];
  if (!uri && !node["options"]) problems.Add(node, "an odbc datasource needs uri, such as odbc:DSN=name");
  if (!uri || uri.text.starts_with("{{")) return;
  if (!IsOdbcLocation(uri.text)) {
    problems.Add(uri, "the uri of an odbc datasource is odbc: and a connection string, such as odbc:DSN=name");
  } else if (const ConnectionString parsed = ConnectionString::Parse(uri.text); !parsed.fault.empty()) {
    problems.Add(uri, parsed.fault);
  } else if (parsed.address != uri.text) {
    problems.Add(uri, "a uri names no table, so it has no #; put a value that holds one in braces");
  }
}

void CheckUrl(const Node& uri, const std::string& type, Problems& problems) {
  const std::string scheme = SchemeOf(uri.text);
  if (!uri.text.starts_with("{{") && scheme != type &&
      !Among(type + ":" + scheme, {"postgresql:postgres", "mysql:mariadb"}))
    problems.Add(
        uri, fmt::format("the uri of a {0} datasource begins with {0}{1}://", type, type == "iceberg" ? "+https" : ""));
  if (uri.text.find('#') != std::string::npos)
    problems.Add(uri, "a uri names no table, so it has no #; in a password, write it as %23 or use the password key");
}

}  // namespace

const Keys& Datasource::keys() {
  static const Keys kKeys = {
      Key{"name", kText, "what checks call it"}.Required(),
      Key{"type", kText, "its kind"}.Required().OneOf({"files", "postgresql", "mysql", "sqlite", "duckdb", "odbc",
                                                       "adbc", "snowflake", "databricks", "bigquery", "iceberg"}),
      {"path", kText,
       "a folder, a prefix on s3://, gs://, abfs:// or https://, or a SQLite or DuckDB file; relative to this file"},
      {"uri", kText, "a server's URL or odbc: connection string, as tieout diff takes it but without #TABLE"},
      {"host", kText, "in place of the uri's; for adbc the driver"},
      {"port", kCount, "in place of the uri's"},
      {"db_name", kText, "in place of the uri's"},
      {"user", kText, "in place of the uri's"},
      {"password", kText, "in place of the uri's; best given as {{ VARIABLE }}"},
      {"options", kPairs, "further parameters of the uri, such as sslmode"},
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
  if (source.type == "odbc") {
    CheckOdbcKeys(node, problems);
  } else if (!is_local && node["uri"]) {
    CheckUrl(node["uri"], source.type, problems);
  }
  try {
    ApplyRead(node["read"], source.read);
  } catch (const Error& error) {
    problems.Add(node["read"], Explain(error, OptionSpelling::kSuiteKeys));
  }
  if (problems.count() > before || (!is_local && node["uri"] && scheme.empty())) return std::nullopt;
  if (!is_local) source.address = source.type == "odbc" ? OdbcAddress(node) : ServerUrl(node);
  if (is_local && SchemeOf(source.address).empty()) source.address = (folder / source.address).lexically_normal();
  return source;
}

std::vector<std::string> Datasource::ListTables(Context& context) const {
  if (is_database()) return OpenDatabase(address, context)->ListTables();
  if (names_tables()) return ListCatalogTables(address, context);
  std::vector<std::string> names;
  for (const LakeTable& table : ListLakeTables(address, context)) {
    if (names.empty() || names.back() != table.name) names.push_back(table.name);
  }
  return names;
}

std::string Datasource::Locate(const std::string& dataset, FolderListings& folders, Context& context) const {
  if (names_tables()) return address + "#" + dataset;
  if (IsWebAddress(address)) {
    // A query, such as a SAS for the whole container, goes with each file.
    const size_t query = std::min(address.find('?'), address.size());
    return address.substr(0, query) + (address[query - 1] == '/' ? "" : "/") + dataset + address.substr(query);
  }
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
