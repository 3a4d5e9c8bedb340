#include "checks/check.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "checks/option_keys.h"
#include "connectors/open.h"
#include "options/option.h"
#include "values/relaxations.h"

namespace tieout {
namespace {

using enum Key::Shape;
using Tables = CheckType::Tables;

std::string AllOf(const Node& filters) {
  std::vector<std::string> parts = filters.texts();
  // An SQL comment runs to the end of its line, and without a line break it would swallow the next condition.
  for (std::string& part : parts) part += parts.size() > 1 && part.find("--") != std::string::npos ? "\n" : "";
  return parts.size() > 1 ? "(" + Join(parts, ") AND (") + ")" : Join(parts);
}

void ParseTable(const Node& node, Side side, const Check::Datasources& datasources, Check& check, Problems& problems) {
  const std::string prefix = side == kLeft ? "" : "compare_";
  const Node& name = node[prefix + "datasource"];
  std::vector<std::string> names(datasources.size());
  std::ranges::transform(datasources, names.begin(), &Datasource::name);
  const auto found = std::ranges::find(names, name.text);
  if (found == names.end()) {
    return problems.Add(name, fmt::format("no datasource \"{}\"; {}", name.text,
                                          names.empty() ? "list it under datasources" : Suggest(name.text, names)));
  }
  CheckTable& table = check.tables[side];
  table.source = datasources[static_cast<size_t>(found - names.begin())];
  const Node& filter = node[prefix + "filter"];
  table.filter = AllOf(!filter && check.type->shares_filter ? node["filter"] : filter);
  if (filter && std::ranges::count(filter.texts(), "") > 0)
    problems.Add(filter, filter.key + " is empty; give a condition, or leave it out");
  table.check_name = check.name;
  table.read = table.source->read;
  ApplyRead(node[prefix + "read"], table.read, side);
  check.datasets[side] = node[prefix + "dataset"].texts();
}

/// Among files, a wildcard is also how several files are read as one table. There it is a pattern for tables only if
/// it could not be that.
bool ListsTables(const Node& node, const Check& check) {
  const std::vector<std::string>& datasets = check.datasets[kLeft];
  if (datasets == std::vector<std::string>{"*"}) return true;
  const bool names_tables = check.tables[kLeft].source->names_tables();
  const auto is_pattern = [&](const std::string& dataset) {
    return HasWildcard(dataset) && !(names_tables && IsQuery(dataset));
  };
  const bool lacks_reference = check.type->tables == Tables::kTwo && !node["compare_dataset"];
  return std::ranges::any_of(datasets, is_pattern) &&
         (names_tables || lacks_reference || (node["exclude"] && !node["exclude"].is_default));
}

void PairDatasets(const Node& node, Check& check, Problems& problems) {
  auto& [targets, references] = check.datasets;
  const std::vector<std::string> all = {"*"};
  if (check.lists_tables && references.empty()) references = targets;
  if (check.lists_tables && targets != all && std::ranges::any_of(references, HasWildcard)) return;
  if (references.empty()) return problems.Add(node, "this check needs compare_dataset: the reference table");
  if (check.lists_tables && targets != all) {
    problems.Add(node["compare_dataset"], "dataset is a pattern, so tables pair by name; leave compare_dataset out");
  } else if (targets.size() != references.size() || (targets == all) != (references == all)) {
    problems.Add(
        node["compare_dataset"],
        fmt::format(
            "dataset names {} and compare_dataset {}; they pair by position, so give as many, or \"*\" for both",
            targets == all ? "all tables" : Counted(targets.size(), "table"),
            references == all ? "all" : WithCommas(references.size())));
  }
}

/// Returns the key of the check that an error is about, or the check itself if the error names none of its keys.
const Node& KeyAtFault(const Node& check, const Error& error) {
  const std::optional<OptionName> option = error.message().FirstOption();
  const std::string key = option ? Split(Spell(*option, OptionSpelling::kSuiteKeys), '.')[0] : "";
  return check[key] ? check[key] : check;  // NOLINT(bugprone-return-const-ref-from-parameter): suites own their nodes.
}

}  // namespace

std::string CheckTable::label() const { return source->is_database() && IsQuery(dataset) ? "query" : dataset; }

std::string CheckTable::title() const { return label() == dataset ? dataset : check_name; }

bool IsAmongTables(const std::vector<std::string>& patterns, const std::string& table) {
  // Without its separators, `_*` would fit every name.
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return FitsPattern(pattern, table) || (!HasWildcard(pattern) && LooseName(pattern) == LooseName(table));
  });
}

std::vector<SharedRule> SharedRulesIn(const Node& definition, bool all) {
  std::vector<SharedRule> rules;
  for (const Node& member : definition.children) {
    if (!member || member.is_true() || member.is_false() ||
        !Among(member.key,
               {"where", "fields", "ignore", "passthrough", "rename", "set", "compare_set", "types", "tolerance",
                "ignore_whitespace", "ignore_case", "ignore_unicode_form", "by", "mask", "recheck"}))
      continue;
    for (const Node& item : member.kind == Node::Kind::kText ? std::span(&member, 1) : std::span(member.children)) {
      const std::string& column = member.kind == Node::Kind::kMap ? item.key : item.text;
      if (all || item.is_default)
        rules.push_back({.name = member.key + ": " + column, .place = item.place, .is_default = item.is_default});
    }
  }
  return rules;
}

const Keys& DefaultsKeys() {
  static const Keys kKeys = [] {
    Keys keys;
    for (const CheckType& type : CheckType::All()) {
      for (Key& key : type.AllKeys()) {
        key.is_required = false;
        const auto known = std::ranges::find(keys, key.name, &Key::name);
        // Each check is held to its own type's choices.
        if (known != keys.end()) known->choices.clear();
        if (known == keys.end() && key.name != "name") keys.push_back(std::move(key));
      }
    }
    return keys;
  }();
  return kKeys;
}

Table CheckTable::Spec(Context& context) const {
  FolderListings afresh;
  return {.location = source->Locate(dataset, folders != nullptr ? *folders : afresh, context),
          .read = read,
          .where = filter};
}

Keys CheckType::AllKeys() const {
  Keys all = {Key{"name", kText, "a name of its own, from which its results take theirs"}.Required(),
              Key{"type", kText, help}.Required().OneOf({name}),
              {"description", kText, "for people"},
              {"reasons", kPairs, "why a rule is allowed, by its column or its key, for the report"},
              {"tags", kAnyTexts, "words by which a run can select it"},
              {"enabled", kSwitch, "false keeps the check without running it"},
              {"timeout", kText, "for each of its tables: seconds, or a time such as 5m"}};
  if (tables >= Tables::kOne) {
    all =
        all + Keys{Key{"datasource", kText, "the name of the target's datasource"}.Required(),
                   Key{"dataset", kTexts, "a table, a list of tables, or patterns such as \"*\" and order*"}.Required(),
                   {"exclude", kAnyTexts, "tables or patterns that are left out on purpose"},
                   {"filter", kTexts, "conditions that the target's rows must all meet"},
                   ReadKey("read", "how to read the target's files")};
  }
  if (tables == Tables::kTwo) {
    all = all + Keys{Key{"compare_datasource", kText, "the name of the reference's datasource"}.Required(),
                     {"compare_dataset", kTexts, "the reference tables, paired with dataset by position"},
                     {"compare_filter", kTexts, "conditions that the reference's rows must all meet"},
                     ReadKey("compare_read", "how to read the reference's files")};
  }
  if (tables == Tables::kTwo && std::ranges::count(keys, "match_names", &Key::name) == 0)
    all.push_back({"match_names", kSwitch, "pair tables across case, underscores and camelCase"});
  return all + keys;
}

std::optional<Check> Check::Parse(const Node& node, const Datasources& datasources, Problems& problems) {
  const size_t before = problems.count();
  const std::vector<CheckType>& types = CheckType::All();
  const auto type = std::ranges::find(types, node["type"].text, &CheckType::name);
  if (type == types.end()) {
    std::vector<std::string> names(types.size());
    std::ranges::transform(types, names.begin(), &CheckType::name);
    problems.Add(node["type"] ? node["type"] : node,
                 node["type"]
                     ? fmt::format("no type of check \"{}\"; {}", node["type"].text, Suggest(node["type"].text, names))
                     : "a check is a map that needs type, one of " + Join(names));
    return std::nullopt;
  }
  Check check{.name = node["name"].text,
              .type = &*type,
              .definition = node,
              .is_enabled = !node["enabled"].is_false(),
              .timeout_seconds = std::nullopt,
              .tables = {},
              .datasets = {},
              .lists_tables = false,
              .measure = {}};
  const bool is_valid = Validate(node, type->AllKeys(), fmt::format("a check of type {}", type->name), problems);
  try {
    if (type->tables >= Tables::kOne && node["datasource"]) ParseTable(node, kLeft, datasources, check, problems);
    if (type->tables == Tables::kTwo && node["compare_datasource"])
      ParseTable(node, kRight, datasources, check, problems);
    if (is_valid && check.tables[kLeft].source) check.lists_tables = ListsTables(node, check);
    for (const char* key : {"export", "export_cells", "sql", "accepted", "write_accepted"}) {
      if (node[key] && check.has_many_tables() && node[key].text.find("{name}") == std::string::npos)
        problems.Add(node[key], "every table would use this one file; put {name} in its name");
    }
    if (is_valid && check.tables[kLeft].source && check.tables[kRight].source) PairDatasets(node, check, problems);
    if (is_valid && node["timeout"]) check.timeout_seconds = ParseSeconds("timeout", node["timeout"].text);
    if (is_valid) check.measure = type->prepare(node, problems);
  } catch (const Error& error) {
    problems.Add(KeyAtFault(node, error), Explain(error, OptionSpelling::kSuiteKeys));
  }
  return problems.count() == before ? std::optional(std::move(check)) : std::nullopt;
}

}  // namespace tieout
