#include "checks/starter.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/datasource.h"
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
  const size_t mark = fs::exists(address, ignored) ? address.size() : std::min(address.find('#'), address.size());
  Found found{.source = {.name = name, .type = "files", .address = address.substr(0, mark), .read = {}},
              .dataset = address.substr(std::min(mark + 1, address.size()))};
  Datasource& source = found.source;
  if (!scheme.empty() && scheme != "s3") {
    source.type = scheme == "postgres" ? "postgresql" : (scheme == "mariadb" ? "mysql" : scheme);
  } else if (scheme.empty() &&
             (!fs::is_directory(source.address, ignored) || fs::exists(source.address + "/_delta_log", ignored))) {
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
  if (scheme.empty() || scheme == "s3")
    return yaml + fmt::format("    path: {}\n",
                              Quoted(scheme.empty() ? fs::proximate(source.address, folder).string() : source.address));
  const auto variable_for = [&](const std::string& what) {
    std::string name = source.name + "_" + what;
    for (char& c : name) c = IsWordCharacter(c) ? static_cast<char>(std::toupper(c)) : '_';
    return Quoted("{{ " + variables.emplace_back(name) + " }}");
  };
  Url url = Url::Parse(source.address);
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

}  // namespace

StarterSuite StarterFor(const Both<std::string>& addresses, const std::string& suite_path, Context& context) {
  Both<Found> sides = {DatasourceFor(addresses[kLeft], "target", context),
                       DatasourceFor(addresses[kRight], "reference", context)};
  StarterSuite starter{
      .yaml =
          "# Run it with `tieout run`. `tieout schema` prints a JSON Schema for your editor.\nversion: "
          "1\n\ndatasources:\n",
      .variables = {}};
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
    starter.yaml += Describe(source, fs::absolute(suite_path).parent_path(), starter.variables);
  }
  const auto dataset = [&](Side side) { return Quoted(sides[side].dataset.empty() ? "*" : sides[side].dataset); };
  starter.yaml += fmt::format(R"(
checks:
  # Cheap enough for every deploy: tieout run {2} --select quick
  - name: counts
    type: cross_source_row_count
    tags: [quick]
    datasource: target
    dataset: {0}
    compare_datasource: reference
    compare_dataset: {1}
    condition: eq

  - name: rows
    type: data_diff
    datasource: target
    dataset: {0}
    compare_datasource: reference
    compare_dataset: {1}
    key: auto  # the primary key, or columns that tell the rows apart
    # ignore: [updated_at]
    # comparators: {{numeric: {{absolute: 0.005}}}}
)",
                              dataset(kLeft), dataset(kRight), Quoted(fs::path(suite_path).filename()));
  return starter;
}

}  // namespace tieout
