#include "server/check_body.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

namespace tieout {
namespace {

/// Converts JSON to a `Node`. Each node's place is its path within the request's body.
Node NodeOf(const Json& json, std::string key, const std::string& place) {
  Node node{.key = std::move(key), .is_unquoted = !json.is_string(), .place = place};
  if (json.is_structured()) {
    node.kind = json.is_array() ? Node::Kind::kList : Node::Kind::kMap;
    for (const auto& [name, value] : json.items())
      node.children.push_back(NodeOf(value, json.is_array() ? "" : name, place + "/" + name));
  } else if (!json.is_null()) {
    node.kind = Node::Kind::kText;
    node.text = json.is_string() ? json.get<std::string>() : json.dump();
  }
  return node;
}

class Translation {
 public:
  Translation(const Json& body, const Datastores& datastores)
      : body_(NodeOf(body, "", "body")), datastores_(&datastores) {}

  Node Run(const std::string& name, Problems& problems) {
    const CheckType& type = TypeOf(body_["rule"]);
    Keys members = {{"description", Key::Shape::kText, ""},
                    {"filter", Key::Shape::kText, ""},
                    Key{"status", Key::Shape::kText, ""}.OneOf(CheckStatuses())};
    Node known = body_;
    std::erase_if(known.children,
                  [&](const Node& member) { return std::ranges::count(members, member.key, &Key::name) == 0; });
    Validate(known, members, "a check", problems);
    Set("name", name, "body");
    Set("type", type.name, "body/rule");
    Set("enabled", body_["status"] && body_["status"].text != "Active" ? "false" : "true", "body/status").is_unquoted =
        true;
    for (const char* key : {"description", "filter", "tags"}) Copy(key, body_[key]);
    const auto has_key = [&](const char* key) { return std::ranges::count(type.keys, key, &Key::name) > 0; };
    if (const Node& coverage = body_["coverage"]; has_key("coverage")) {
      if (!body_["properties"]["coverage"]) Copy("coverage", coverage);
    } else if (coverage && Decimal::Parse(coverage.text) != Decimal(1)) {
      problems.Add(coverage,
                   "this rule takes no coverage below 1; a diff lets rows pass by allow, among its properties");
    }
    if (const Node& metadata = body_["additional_metadata"]; metadata && metadata.kind != Node::Kind::kMap)
      problems.Add(metadata, "additional_metadata takes an object");
    const Node& fields = body_["fields"];
    const bool is_one_field = has_key("field") && fields.children.size() == 1;
    Copy(has_key("field") ? "field" : (has_key("dimensions") ? "dimensions" : "fields"),
         is_one_field ? fields.children[0] : fields);
    if (type.tables != CheckType::Tables::kNone) AddTable("", body_["container_id"], "body/container_id", problems);
    AddProperties(type, problems);
    return std::move(check_);
  }

 private:
  static const CheckType& TypeOf(const Node& rule) {
    std::vector<std::string> rules;
    for (const CheckType& type : CheckType::All()) {
      if (rules.emplace_back(RuleOf(type.name)) == rule.text) return type;
    }
    throw HttpError::Invalid({{"body/rule", fmt::format("no rule \"{}\"; {}", rule.text, Suggest(rule.text, rules))}});
  }

  Node& Set(std::string key, std::string text, std::string place) {
    return check_.children.emplace_back(
        Node{.kind = Node::Kind::kText, .key = std::move(key), .text = std::move(text), .place = std::move(place)});
  }

  /// Adds a value to the check under `key`, unless it is "" or [], which is how forms send a field that was left empty.
  void Copy(std::string key, Node value) {
    value.key = std::move(key);
    if (!value.text.empty() || !value.children.empty()) check_.children.push_back(std::move(value));
  }

  int64_t AddTable(const std::string& prefix, const Node& id, const std::string& place, Problems& problems) {
    const auto number = static_cast<int64_t>(id.is_unquoted ? ParseCount(id.text).value_or(0) : 0);
    const std::optional<Container> container = datastores_->Find(number);
    if (!container) {
      const std::string known = datastores_->NameOf(number);
      problems.Add(
          {place,
           known.empty()
               ? fmt::format("{} takes the id of a container; /api/containers lists them", Split(place, '/').back())
               : fmt::format("it reads {}, but the suite no longer has that datasource; choose the table again",
                             known)});
      return 0;
    }
    Set(prefix + "datasource", container->table.source->name, place);
    Set(prefix + "dataset", container->table.dataset, place);
    return container->datastore;
  }

  void AddProperties(const CheckType& type, Problems& problems) {
    Node properties =
        body_["properties"] ? body_["properties"] : Node{.kind = Node::Kind::kMap, .place = "body/properties"};
    std::erase_if(properties.children, [](const Node& member) {
      return member.key.ends_with("_field_names") && member.kind == Node::Kind::kList && member.children.empty();
    });
    const Keys plain = SuiteNamedProperties(type);
    if (!Validate(properties, plain + ApiNamedProperties(type), "properties", problems)) return;
    for (const Node& member : properties.children) {
      if (std::ranges::count(plain, member.key, &Key::name) > 0) Copy(member.key, member);
    }
    Copy("key", properties["id_field_names"]);
    Copy("passthrough", properties["passthrough_field_names"]);
    AddComparators(properties);
    constexpr uint64_t kMostSamples = 10'000;
    if (ParseCount(properties["samples"].text) > kMostSamples)
      problems.Add(properties["samples"], fmt::format("samples may be {} at most", kMostSamples));
    if (type.tables != CheckType::Tables::kTwo) return;
    const int64_t datastore =
        AddTable("compare_", properties["ref_container_id"], "body/properties/ref_container_id", problems);
    const Node& named = properties["ref_datastore_id"];
    if (datastore != 0 && named && named.text != std::to_string(datastore))
      problems.Add(named, fmt::format("that container is in datastore {}", datastore));
  }

  void AddComparators(const Node& properties) {
    Json comparators = Json::object();
    if (const Node& numeric = properties["numeric_comparator"]) {
      const Decimal epsilon = Decimal::Parse(numeric["epsilon"].text).value_or(Decimal());
      const bool is_absolute = numeric["as_absolute"].is_true();
      const Decimal amount = epsilon.TimesPowerOfTen(is_absolute ? 0 : 2);
      comparators["numeric"][is_absolute ? "absolute" : "percent"] = amount.ToFullString();
    }
    if (const Node& duration = properties["duration_comparator"])
      comparators["duration"] = {{"value", duration["millis"].text}, {"unit", "millis"}};
    if (const Node& string = properties["string_comparator"])
      comparators["string"]["ignore_whitespace"] = string["ignore_whitespace"].is_true();
    Copy("comparators", NodeOf(comparators, "", "body/properties"));
  }

  Node body_;
  const Datastores* datastores_;
  Node check_{.kind = Node::Kind::kMap, .place = "body/properties"};
};

}  // namespace

const std::vector<std::string>& CheckStatuses() {
  static const std::vector<std::string> kAll = {"Active", "Disabled", "Draft", "Discarded", "Invalid"};
  return kAll;
}

std::string RuleOf(const std::string& type) {
  std::vector<std::string> words = Split(type, '_');
  for (std::string& word : std::span(words).subspan(1)) word[0] = static_cast<char>(word[0] - 'a' + 'A');
  return Join(words, "");
}

Keys SuiteNamedProperties(const CheckType& type) {
  // Keys that name a path are not offered through the API, and the body has other members for the rest of these.
  Keys keys = type.keys;
  std::erase_if(keys, [](const Key& key) {
    return key.name.starts_with("export") || Among(key.name, {"sql", "accepted", "write_accepted", "key", "fields",
                                                              "field", "dimensions", "passthrough", "comparators"});
  });
  for (const Key& key : type.AllKeys()) {
    if (Among(key.name, {"timeout", "compare_filter", "reasons"})) keys.push_back(key);
  }
  return keys;
}

Keys ApiNamedProperties(const CheckType& type) {
  using enum Key::Shape;
  const auto has = [&](const char* key) { return std::ranges::count(type.keys, key, &Key::name) > 0; };
  Keys keys;
  if (type.tables == CheckType::Tables::kTwo)
    keys = {{"ref_datastore_id", kCount, "the reference's datastore"},
            {"ref_container_id", kCount, "the reference table"}};
  if (has("key")) keys.push_back({"id_field_names", kTexts, "the columns on which rows pair"});
  if (has("passthrough")) keys.push_back({"passthrough_field_names", kTexts, "columns shown beside differing rows"});
  if (!has("comparators")) return keys;
  return keys + Keys{Key{"numeric_comparator", kSection, "for numbers"}.Holding(
                         {Key{"epsilon", kAmount, "the greatest difference; as a share, 0.1 is 10%"}.Required(),
                          {"as_absolute", kSwitch, "false unless given"}}),
                     Key{"duration_comparator", kSection, "for dates and times"}.Holding(
                         {Key{"millis", kAmount, "the greatest difference"}.Required()}),
                     Key{"string_comparator", kSection, "for text"}.Holding(
                         {{"ignore_whitespace", kSwitch, "trim both ends, and squeeze inner runs"}})};
}

Check CheckFromBody(const Json& body, const std::string& name, const Suite& suite, const Datastores& datastores) {
  Problems problems;
  const Node node = Translation(body, datastores).Run(name, problems);
  std::optional<Check> check = problems.count() == 0 ? Check::Parse(node, suite.datasources, problems) : std::nullopt;
  if (!check) throw HttpError::Invalid(problems.list());
  const Node& watched = node["check"];
  const auto gives_it = [&](const Check& other) { return IsResultNameOf(watched.text, other.name); };
  if (watched && !watched.text.starts_with("check #") && std::ranges::none_of(suite.checks, gives_it))
    throw HttpError::Invalid({{watched.place, fmt::format("no check gives a result named \"{}\"", watched.text)}});
  for (CheckTable& table : check->tables) table.allows_native_sql = false;
  return std::move(*check);
}

void RefuseUnknownColumns(const Check& check, Datastores& datastores) {
  Problems problems;
  Both<std::vector<Field>> fields;
  for (const Side side : kSides) {
    CheckTable table = check.tables[side];
    if (!table.source) continue;
    table.dataset = check.datasets[side][0];
    datastores.Inspect(table, [&](TransformedSource& source) {
      fields[side] = source.fields();
      const Node& own = check.definition[side == kLeft ? "filter" : "compare_filter"];
      const Node& filter = own ? own : check.definition["filter"];
      try {
        if (!table.filter.empty()) Expression(Expression::Use::kFilter, filter.key, table.filter, source.scope());
      } catch (const Error& error) {
        problems.Add(filter, error.what());
      }
    });
  }
  for (const Side side : kSides) {
    for (const ColumnSetting& made : check.definition[side == kLeft ? "set" : "compare_set"].pairs())
      fields[side].push_back({.name = made.column, .type = {}});
  }
  for (const char* key : {"key", "fields", "dimensions", "field", "compare_field", "passthrough", "ignore", "mask"}) {
    const Node& names = check.definition[key];
    for (const std::string& name : names.texts()) {
      const auto is_named = [&](const Field& field) {
        return FindColumn({field}, name) || FitsPattern(name, field.name) ||
               (check.definition["match_names"].is_true() && LooseName(name) == LooseName(field.name));
      };
      const Both<bool> is_on = {std::ranges::any_of(fields[kLeft], is_named),
                                std::ranges::any_of(fields[kRight], is_named)};
      if (!is_on[kLeft] && !is_on[kRight] && !(name == "auto" && names.key == "key")) {
        problems.Add(names, fmt::format("no column \"{}\"; {}", name, Suggest(name, NamesOf(fields[kLeft]))));
      } else if (names.key == "key" && is_on[kLeft] != is_on[kRight] && !check.definition["rename"]) {
        problems.Add(names, fmt::format("the {} table has no column \"{}\", so that cannot pair the rows",
                                        is_on[kLeft] ? "reference" : "target", name));
      }
    }
  }
  if (problems.count() > 0) throw HttpError::Invalid(problems.list());
}

}  // namespace tieout
