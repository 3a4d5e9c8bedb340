#include "checks/starter/starter.h"

#include <algorithm>
#include <filesystem>

#include "base/connection_string.h"
#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/datasource.h"
#include "checks/starter/check_yaml.h"
#include "checks/starter/suggestions.h"
#include "connectors/open.h"
#include "values/value.h"

namespace tieout {
namespace {

namespace fs = std::filesystem;

std::string Quoted(const std::string& text) {
  std::string quoted;
  AppendJsonString(quoted, text);
  return quoted;
}

struct Found {
  Datasource source;
  /// The dataset is empty if the address names a whole folder or database.
  std::string dataset;
};

Found DatasourceFor(const std::string& address, const std::string& name, Context& context) {
  const std::string scheme = SchemeOf(address);
  std::error_code ignored;
  size_t mark = fs::exists(address, ignored) ? address.size() : std::min(address.find('#'), address.size());
  if (IsOdbcLocation(address)) mark = ConnectionString::Parse(address).address.size();
  Found found{.source = {.name = name, .type = "files", .address = address.substr(0, mark), .read = {}},
              .dataset = address.substr(std::min(mark + 1, address.size()))};
  Datasource& source = found.source;
  if (IsWebAddress(address)) {
    const size_t query = std::min(address.find('?'), address.size());
    const size_t slash = address.rfind('/', query);
    if (slash < address.find("://") + 3 || slash + 1 == query) return found;
    source.address = address.substr(0, slash) + address.substr(query);
    found.dataset = address.substr(slash + 1, query - slash - 1);
  } else if (!scheme.empty() && !IsRemote(address)) {
    source.type = scheme == "postgres" ? "postgresql" : (scheme == "mariadb" ? "mysql" : scheme);
  } else if (scheme.empty() &&
             (!fs::is_directory(source.address, ignored) || IsVersionedTable(source.address, context))) {
    const std::string kind = fs::is_directory(source.address, ignored) ? "" : DatabaseKindOf(source.address, context);
    if (!kind.empty()) {
      source.type = kind;
      return found;
    }
    const fs::path path = fs::absolute(address).lexically_normal();
    found.dataset = (path.has_filename() ? path : path.parent_path()).filename();
    source.address = (path.has_filename() ? path : path.parent_path()).parent_path();
  }
  return found;
}

std::string Describe(const Datasource& source, const fs::path& folder, std::vector<std::string>& variables) {
  std::string yaml = fmt::format("  - name: {}\n    type: {}\n", source.name, source.type);
  const std::string scheme = SchemeOf(source.address);
  if (scheme.empty() || IsRemote(source.address))
    return yaml + fmt::format("    path: {}\n",
                              Quoted(scheme.empty() ? fs::proximate(source.address, folder).string() : source.address));
  const auto variable_for = [&](const std::string& what) {
    std::string name = source.name + "_" + what;
    for (char& c : name) c = IsWordCharacter(c) ? static_cast<char>(std::toupper(c)) : '_';
    return Quoted("{{ " + variables.emplace_back(name) + " }}");
  };
  if (IsWebAddress(source.address)) {
    const bool has_secrets = MaskUrl(source.address) != source.address;
    return yaml + fmt::format("    path: {}\n", has_secrets ? variable_for("path") : Quoted(source.address));
  }
  if (IsOdbcLocation(source.address)) {
    ConnectionString address = ConnectionString::Parse(source.address);
    std::string secrets;
    for (const ConnectionString::Attribute& secret : address.TakeSecrets())
      secrets += fmt::format("      {}: {}\n", Quoted(secret.name), variable_for(secret.name));
    return yaml +
           fmt::format("    uri: {}\n{}{}", Quoted(address.address), secrets.empty() ? "" : "    options:\n", secrets);
  }
  Url url = Url::Parse(source.address);
  if (IsCatalogAddress(source.address)) url.scheme = source.address.substr(0, source.address.find("://"));
  std::string secrets = url.password ? fmt::format("    password: {}\n", variable_for("password")) : "";
  url.password.reset();
  std::string options;
  std::erase_if(url.parameters, [&](const auto& parameter) {
    const bool is_secret = NamesASecret(parameter.first) || parameter.first == "uri";
    if (is_secret) options += fmt::format("      {}: {}\n", Quoted(parameter.first), variable_for(parameter.first));
    return is_secret;
  });
  return yaml + fmt::format("    uri: {}\n{}{}{}", Quoted(url.ToString()), secrets,
                            options.empty() ? "" : "    options:\n", options);
}

constexpr std::string_view kStarterHeading =
    R"(## Run it with `tieout run`. `tieout schema` prints a JSON Schema for your editor.
## A line with one # is a rule for you to approve: take the # away, and put your own words under `reasons`.
version: 1
)";

constexpr std::string_view kStarterDefaults = R"(
defaults:
  type: data_diff
  datasource: target
  compare_datasource: reference
  match_names: true
)";

void RemarkOnLoneColumns(const std::string& prefix, const std::vector<Suggestion>& suggestions,
                         std::vector<std::string>& remarks) {
  for (const Suggestion& suggestion : suggestions) {
    if (!suggestion.is_about_lone_column) continue;
    remarks.push_back(fmt::format("{}the column {} is {}{}", prefix, suggestion.subject, suggestion.reason,
                                  suggestion.tables > 1 ? ", in " + Counted(suggestion.tables, "table") : ""));
  }
}

std::vector<TableSurvey> ListPairs(const Both<std::string>& addresses, const Both<Found>& sides, Context& context) {
  for (const Side side : kSides) {
    const auto& [source, dataset] = sides[side];
    if (!dataset.empty()) {
      OpenSource(addresses[side], {}, context);
    } else if (!sides[Other(side)].dataset.empty()) {
      Fail("{} is one table, but {} holds many; name a table on both sides, or on neither",
           MaskUrl(addresses[Other(side)]), MaskUrl(addresses[side]));
    } else if (source.ListTables(context).empty()) {
      Fail("{} holds no table; name a folder of files, a database, or one table", MaskUrl(addresses[side]));
    }
  }
  if (!sides[kLeft].dataset.empty()) return {{.datasets = {sides[kLeft].dataset, sides[kRight].dataset}}};
  return PairTables({sides[kLeft].source, sides[kRight].source}, context);
}

}  // namespace

StarterSuite StarterFor(const Both<std::string>& addresses, const std::string& suite_path, bool explains,
                        Context& context) {
  const Both<Found> sides = {DatasourceFor(addresses[kLeft], "target", context),
                             DatasourceFor(addresses[kRight], "reference", context)};
  const bool has_many = sides[kLeft].dataset.empty();
  std::vector<TableSurvey> paired;
  std::vector<TableSurvey> unpaired;
  for (TableSurvey& survey : ListPairs(addresses, sides, context)) {
    const Side side = survey.datasets[kLeft].empty() ? kRight : kLeft;
    const bool is_lone = survey.datasets[Other(side)].empty();
    if (is_lone) survey.remarks.push_back("only in " + sides[side].source.name);
    (is_lone ? unpaired : paired).push_back(std::move(survey));
  }
  if (paired.empty()) {
    Fail("no table of {} pairs with one of {}, by name or by content; check both, or name one table on each side",
         MaskUrl(addresses[kLeft]), MaskUrl(addresses[kRight]));
  }
  context.progress().Begin("read tables", paired.size());
  for (TableSurvey& survey : paired) Survey({sides[kLeft].source, sides[kRight].source}, explains, context, survey);
  SpreadTimeZone({sides[kLeft].source, sides[kRight].source}, context, paired);
  const std::vector<Suggestion> shared = TakeSharedSuggestions(paired);

  StarterSuite starter{
      .yaml = std::string(kStarterHeading), .variables = {}, .checks = paired.size(), .rules = shared.size()};
  starter.yaml += has_many ? "require_coverage: true\n\ndatasources:\n" : "\ndatasources:\n";
  for (const Found& side : sides)
    starter.yaml += Describe(side.source, fs::absolute(suite_path).parent_path(), starter.variables);
  starter.yaml += std::string(kStarterDefaults) + SharedRulesYaml(shared, unpaired) + "\nchecks:";
  for (const TableSurvey& survey : paired) {
    starter.yaml += "\n" + CheckYaml(has_many ? "rows_" + survey.datasets[kLeft] : "rows", survey, shared);
    starter.rules += survey.suggestions.size();
    if (survey.is_paired_by_content)
      starter.remarks.push_back(
          fmt::format("{}: paired with {} by content", survey.datasets[kLeft], survey.datasets[kRight]));
    const std::string table = has_many ? survey.datasets[kLeft] + ": " : "";
    for (const std::string& remark : survey.remarks) starter.remarks.push_back(table + remark);
    RemarkOnLoneColumns(table, survey.suggestions, starter.remarks);
  }
  RemarkOnLoneColumns("", shared, starter.remarks);
  for (const TableSurvey& table : unpaired)
    starter.remarks.push_back(
        fmt::format("the table {}{} is {}", table.datasets[kLeft], table.datasets[kRight], table.remarks[0]));
  return starter;
}

}  // namespace tieout
