#include "checks/check.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "checks/types/types.h"
#include "connectors/open.h"
#include "tieout/read_options.h"
#include "values/relaxations.h"

namespace tieout {
namespace {

using enum Key::Shape;
using Tables = CheckType::Tables;

std::string AllOf(const Node& filters) {
  std::vector<std::string> parts = filters.texts();
  // A comment runs to the end of its line.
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
  table.read = table.source->read;
  ApplyRead(node[prefix + "read"], table.read);
  check.datasets[side] = node[prefix + "dataset"].texts();
}

void PairDatasets(const Node& node, Check& check, Problems& problems) {
  auto& [targets, references] = check.datasets;
  const std::vector<std::string> all = {"*"};
  if (targets == all && references.empty()) references = all;
  if (references.empty()) return problems.Add(node, "this check needs compare_dataset: the reference table");
  if (targets.size() != references.size() || (targets == all) != (references == all)) {
    problems.Add(
        node["compare_dataset"],
        fmt::format(
            "dataset names {} and compare_dataset {}; they pair by position, so give as many, or \"*\" for both",
            targets == all ? "all tables" : Counted(targets.size(), "table"),
            references == all ? "all" : WithCommas(references.size())));
  }
}

}  // namespace

std::string CheckTable::label() const { return source->is_database() && IsQuery(dataset) ? "query" : dataset; }

Table CheckTable::Spec(Context& context) const {
  FolderListings afresh;
  return {.location = source->Locate(dataset, folders != nullptr ? *folders : afresh, context),
          .read = read,
          .where = filter};
}

const std::vector<CheckType>& CheckType::All() {
  static const std::vector<CheckType> kTypes = {DataDiffType(),
                                                ReplicaType(),
                                                FillRateType(),
                                                CrossRowCountType(),
                                                AggregateType("row_count"),
                                                AggregateType("sum"),
                                                AggregateType("min"),
                                                AggregateType("max"),
                                                AggregateType("numeric"),
                                                NotEmptyType(false),
                                                NotEmptyType(true),
                                                AggregationComparisonType(),
                                                MembershipType(true),
                                                MembershipType(false),
                                                EqualToFieldType(),
                                                VolumetricType(),
                                                AnomalyType()};
  return kTypes;
}

Keys CheckType::AllKeys() const {
  Keys all = {Key{"name", kText, "a name of its own, from which its results take theirs"}.Required(),
              Key{"type", kText, help}.Required().OneOf({name}),
              {"description", kText, "for people"},
              {"tags", kTexts, "words by which --select finds it"},
              {"enabled", kSwitch, "false keeps the check without running it"},
              {"timeout", kText, "for each of its tables: seconds, or a time such as 5m"}};
  if (tables >= Tables::kOne) {
    all = all + Keys{Key{"datasource", kText, "the name of the target's datasource"}.Required(),
                     Key{"dataset", kTexts, "a table, a list of tables, or \"*\" for all"}.Required(),
                     {"filter", kTexts, "conditions that the target's rows must all meet"},
                     ReadKey("read", "how to read the target's files")};
  }
  if (tables == Tables::kTwo) {
    all = all + Keys{Key{"compare_datasource", kText, "the name of the reference's datasource"}.Required(),
                     {"compare_dataset", kTexts, "the reference tables, paired with dataset by position"},
                     {"compare_filter", kTexts, "conditions that the reference's rows must all meet"},
                     ReadKey("compare_read", "how to read the reference's files")};
  }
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
              .measure = {}};
  const bool is_valid = Validate(node, type->AllKeys(), fmt::format("a check of type {}", type->name), problems);
  try {
    if (type->tables >= Tables::kOne && node["datasource"]) ParseTable(node, kLeft, datasources, check, problems);
    if (type->tables == Tables::kTwo && node["compare_datasource"])
      ParseTable(node, kRight, datasources, check, problems);
    if (is_valid && check.tables[kLeft].source && check.tables[kRight].source) PairDatasets(node, check, problems);
    if (is_valid && node["timeout"]) check.timeout_seconds = ParseSeconds("timeout", node["timeout"].text);
    if (is_valid) check.measure = type->prepare(node, problems);
  } catch (const Error& error) {
    problems.Add(node, InSuiteWords(error.what()));
  }
  return problems.count() == before ? std::optional(std::move(check)) : std::nullopt;
}

std::string InSuiteWords(const std::string& message) {
  static constexpr auto kKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"left-where", "filter"},
      {"right-where", "compare_filter"},
      {"left-set", "set"},
      {"right-set", "compare_set"},
      {"columns", "fields"},
      {"only", "diff_change_types"},
      {"type", "types"},
      {"key", "key"},
      {"ignore", "ignore"},
      {"passthrough", "passthrough"},
      {"rename", "rename"},
      {"tolerance", "tolerance"},
      {"duplicates", "duplicates"},
      {"distinct", "distinct"},
      {"by-position", "by_position"},
      {"allow", "allow"},
      {"mask", "mask"},
      {"by", "by"},
      {"ignore-case", "ignore_case"},
      {"ignore-whitespace", "ignore_whitespace"},
      {"ignore-unicode-form", "ignore_unicode_form"},
  });
  std::string words;
  std::string_view rest = message;
  // Only the first line: those after it quote an expression.
  for (size_t at = 0; (at = rest.substr(0, rest.find('\n')).find("--")) != std::string_view::npos;) {
    const size_t end = std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at), rest.size());
    const std::string_view flag = rest.substr(at + 2, end - at - 2);
    std::string key = "--" + std::string(flag);
    for (const auto& [from, to] : kKeys) key = from == flag ? to : key;
    for (const ReadSetting& setting : ReadSettings()) {
      const std::string name(setting.name);
      if (flag == name || flag == "left-" + name || flag == "right-" + name)
        key = (flag.starts_with("right-") ? "compare_read." : "read.") + ReplaceAll(name, '-', "_");
    }
    (words += rest.substr(0, at)) += key;
    rest.remove_prefix(end);
  }
  return words += rest;
}

}  // namespace tieout
