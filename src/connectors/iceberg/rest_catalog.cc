#include "connectors/iceberg/rest_catalog.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/iceberg/catalog_session.h"
#include "connectors/iceberg/iceberg_table.h"
#include "connectors/remote/json_answer.h"
#include "connectors/remote/store_login.h"
#include "connectors/sql/client/database.h"
#include "connectors/storage/storage.h"

namespace tieout {
namespace {

/// Holds the levels of a namespace, which a table's name may follow.
using CatalogName = std::vector<std::string>;

std::string Spelt(CatalogName name) {
  for (std::string& part : name) part = part.find('@') == std::string::npos ? TableNameOf(part) : InQuotes(part, '"');
  return Join(name, ".");
}

/// Returns the place of the `@` that begins a version, or the text's size. A quoted name may hold an `@` of its own.
size_t VersionMark(const std::string& table) {
  char quote = 0;
  for (size_t at = 0; at < table.size(); ++at) {
    if (quote == 0 && table[at] == '@') return at;
    if (quote == 0 ? table[at] == '"' || table[at] == '`' : table[at] == quote) quote = quote == 0 ? table[at] : '\0';
  }
  return table.size();
}

class RestCatalog {
 public:
  RestCatalog(const std::string& address, const Context& context) : session_(address, context) {
    if (const std::string home = FirstProperty(session_.properties(), {"namespace"}); !home.empty())
      home_ = SplitTableName(home);
  }

  const CatalogSession& session() const { return session_; }

  /// Returns the whole name of a table, which may have been given without the address's namespace.
  CatalogName Resolve(const std::string& table) const {
    CatalogName name = SplitTableName(table);
    if (name.size() == 1) name.insert(name.begin(), home_.begin(), home_.end());
    return name;
  }

  /// Returns null if there is no such table.
  nlohmann::json Load(const CatalogName& name) {
    if (name.size() < 2) return nullptr;
    return session_.Get(
        fmt::format("namespaces/{}/tables/{}", Encoded({name.begin(), name.end() - 1}), PercentEncode(name.back())));
  }

  /// Stops early once it has `most` names.
  std::vector<std::string> ListTables(size_t most) {
    std::set<std::string> tables;
    std::vector<CatalogName> spaces = {home_};
    for (size_t next = 0; next < spaces.size() && tables.size() < most; ++next) {
      const CatalogName space = spaces[next];
      for (const std::string& table : TablesIn(space))
        tables.insert(home_.empty() ? Spelt(space) + '.' + table : table);
      if (!home_.empty()) break;
      const std::string route = space.empty() ? "namespaces?" : "namespaces?parent=" + Encoded(space) + '&';
      for (const nlohmann::json& levels : ListAll(route, "/namespaces", /*is_optional=*/!space.empty())) {
        CatalogName child;
        for (const nlohmann::json& level : levels) child.push_back(TextAt(level, ""));
        // A catalog without nested namespaces may ignore the parent.
        if (child.size() > space.size()) spaces.push_back(std::move(child));
      }
    }
    return {tables.begin(), tables.end()};
  }

  /// Returns the names that a message may suggest. Listing may be forbidden, and that must not hide the real fault.
  std::vector<std::string> TablesNear(const CatalogName& name) {
    constexpr size_t kEnough = 200;
    try {
      const CatalogName space(name.begin(), name.end() - (name.empty() ? 0 : 1));
      std::vector<std::string> near = TablesIn(space);
      for (std::string& table : near) table = space == home_ ? table : Spelt(space) + '.' + table;
      return near.empty() ? ListTables(kEnough) : near;
    } catch (const Error&) {
      return {};
    }
  }

 private:
  std::string Encoded(CatalogName space) const {
    const std::string separator = PercentDecode(FirstProperty(session_.properties(), {"namespace-separator"}));
    for (std::string& level : space) level = PercentEncode(level);
    return Join(space, separator.empty() ? "%1F" : PercentEncode(separator));
  }

  std::vector<std::string> TablesIn(const CatalogName& space) {
    std::vector<std::string> tables;
    if (space.empty()) return tables;
    for (const nlohmann::json& table :
         ListAll("namespaces/" + Encoded(space) + "/tables?", "/identifiers", /*is_optional=*/false))
      tables.push_back(Spelt({TextAt(table, "/name")}));
    return tables;
  }

  /// Returns the items of all pages. `route` ends where another parameter can follow.
  std::vector<nlohmann::json> ListAll(const std::string& route, const char* member, bool is_optional) {
    std::vector<nlohmann::json> items;
    std::set<std::string> tokens;
    // An empty token tells the catalog that it may answer in pages.
    for (std::string token; tokens.insert(token).second;) {
      const nlohmann::json page =
          session_.Get(route + "pageToken=" + PercentEncode(token), is_optional && token.empty());
      if (page.is_null() && !token.empty()) break;
      const nlohmann::json& listed = ValueAt(page, member);
      items.insert(items.end(), listed.begin(), listed.end());
      token = TextAt(page, "/next-page-token");
      if (token.empty()) return items;
    }
    Fail("{}: a listing of the catalog broke off or never ends; run again", session_.name());
  }

  CatalogSession session_;
  CatalogName home_;
};

/// Returns the settings for the files under each prefix, and those for all other files under "".
std::map<std::string, Properties> StoreSettingsIn(const nlohmann::json& loaded, const CatalogSession& session) {
  Properties general = PropertiesIn(ValueAt(loaded, "/config"));
  general.merge(Properties(session.properties()));
  std::map<std::string, Properties> settings;
  for (const nlohmann::json& credential : ValueAt(loaded, "/storage-credentials")) {
    Properties own = PropertiesIn(ValueAt(credential, "/config"));
    // A session token is valid only with the keys that it came with.
    if (own.contains("s3.access-key-id")) own.try_emplace("s3.session-token");
    own.merge(Properties(general));
    settings[TextAt(credential, "/prefix")] = std::move(own);
  }
  settings.try_emplace("", std::move(general));
  return settings;
}

std::vector<StoreGrant> GrantsIn(const nlohmann::json& loaded, const std::shared_ptr<RestCatalog>& catalog,
                                 const CatalogName& name) {
  std::vector<StoreGrant> grants;
  for (const auto& [prefix, properties] : StoreSettingsIn(loaded, catalog->session())) {
    const auto renew = [catalog, name, prefix, properties] {
      const std::map<std::string, Properties> fresh = StoreSettingsIn(catalog->Load(name), catalog->session());
      return fresh.contains(prefix) ? fresh.at(prefix) : properties;
    };
    grants.push_back({.prefix = prefix, .properties = properties, .renew = renew});
  }
  return grants;
}

}  // namespace

bool IsCatalogAddress(std::string_view location) { return SchemeOf(location) == "iceberg"; }

std::unique_ptr<Source> OpenCatalogTable(const std::string& address, const std::string& table,
                                         const ReadOptions& options, Context& context) {
  const auto catalog = std::make_shared<RestCatalog>(address, context);
  const std::string& shown = catalog->session().name();
  if (table.empty()) {
    const std::vector<std::string> tables = catalog->TablesNear({});
    Fail("{} is a catalog; name a table after #, as in #{}{}", shown, tables.empty() ? "sales.orders" : tables[0],
         tables.size() > 1 ? " (it has " + SomeOf(tables) + ")" : "");
  }
  if (IsQuery(table)) Fail("{}: a catalog runs no query; name a table, and pick rows with {}", shown, "where"_option);
  const size_t mark = VersionMark(table);
  const std::string bare = table.substr(0, mark);
  if (mark + 1 == table.size()) Fail("{}#{}: name a version after the @, or leave it out", shown, table);
  const CatalogName name = catalog->Resolve(bare);
  const nlohmann::json loaded = catalog->Load(name);
  if (loaded.is_null()) {
    const std::vector<std::string> near = catalog->TablesNear(name);
    Fail("{}: no table \"{}\"; {}", shown, bare,
         near.empty() ? "write NAMESPACE.TABLE, and check the warehouse and your rights" : Suggest(bare, near));
  }
  const std::string title = shown + '#' + bare;
  const nlohmann::json& metadata = ValueAt(loaded, "/metadata");
  if (!metadata.is_object()) Fail("{}: the catalog's answer holds no metadata; check the catalog", title);
  // Such a catalog may filter rows or mask columns, so the files need not hold the table that its users see.
  if (AsciiLower(StoreSettingsIn(loaded, catalog->session())[""]["scan-planning-mode"]) == "server")
    Fail("{}: the catalog insists on planning each scan, which tieout does not implement; compare a copy", title);

  const auto storage = std::make_shared<Storage>(context);
  storage->Grant(GrantsIn(loaded, catalog, name));
  if (!catalog->session().is_on_loopback() && !options.follow_paths) storage->RefuseLocalPaths(title);
  return OpenIcebergTable({.name = title, .metadata = metadata.dump(), .folder = {}},
                          table.substr(std::min(mark + 1, table.size())), storage, options, context);
}

std::vector<std::string> ListCatalogTables(const std::string& address, Context& context) {
  return RestCatalog(address, context).ListTables(SIZE_MAX);
}

}  // namespace tieout
