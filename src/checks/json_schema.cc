#include "checks/json_schema.h"

#include "base/text.h"
#include "checks/option_keys.h"
#include "checks/suite.h"
#include "report/json_values.h"
#include "tieout/suite.h"

namespace tieout {
namespace {

using enum Key::Shape;

Json AnyOf(std::initializer_list<Json> choices) { return {{"anyOf", Json::array_t(choices)}}; }

/// Widens a schema to allow a `{{ NAME }}` variable, which may stand for any single value but is written as a string.
Json OrVariable(const Json& schema) { return AnyOf({schema, {{"type", "string"}, {"pattern", "\\{\\{"}}}); }

Json SchemaOf(const Key& key) {
  Json text = {{"type", {"string", "number", "boolean"}}};
  if (!key.choices.empty()) {
    Json choices = key.choices;
    if (key.name == "version") choices.push_back(1);
    text = OrVariable({{"enum", choices}});
  }
  const Json texts = {{"type", "array"}, {"minItems", 1}, {"items", text}};
  Json pairs = {{"type", "object"}, {"additionalProperties", text}};
  switch (key.shape) {
    case kText: return text;
    case kSwitch: return OrVariable({{"type", "boolean"}});
    case kCount: return OrVariable({{"type", "integer"}, {"minimum", 0}});
    case kAmount: return OrVariable({{"type", "number"}, {"minimum", 0}});
    case kAnyTexts: return AnyOf({text, {{"type", "array"}, {"items", text}}});
    case kTexts:
    case kSwitchOrTexts: return AnyOf({text, texts});
    case kPairs: return pairs;
    case kTextsOrPairs: return AnyOf({text, texts, pairs});
    case kSection: return JsonSchemaOf(key.members);
    case kRecords: break;
  }
  return {{"type", "array"}, {"items", {{"$ref", "#/definitions/" + key.name}}}};
}

/// Returns the keys that a check may be written with. Defaults may supply any but its name, and aliases are allowed.
Keys WrittenKeys(Keys keys) {
  for (Key& key : keys) key.is_required = key.name == "name";
  for (const KeyAlias& alias : KeyAliases()) {
    if (std::ranges::count(keys, Split(alias.paths[0], '.')[0], &Key::name) > 0) keys.push_back(alias.key);
  }
  return keys;
}

}  // namespace

Json JsonSchemaOf(const Keys& keys) {
  Json object = {{"type", "object"},
                 {"additionalProperties", false},
                 {"patternProperties", {{"^x-", true}}},
                 {"required", Json::array()}};
  for (const Key& key : keys) {
    Json schema = key.is_required ? SchemaOf(key) : AnyOf({SchemaOf(key), {{"type", "null"}}});
    schema["description"] = key.help;
    object["properties"][key.name] = std::move(schema);
    if (key.is_required) object["required"].push_back(key.name);
  }
  return object;
}

std::string SuiteJsonSchema() {
  Json check = {{"type", "object"}, {"required", {"name"}}};
  for (const CheckType& type : CheckType::All()) {
    check["properties"]["type"]["enum"].push_back(type.name);
    check["allOf"].push_back({{"if", {{"required", {"type"}}, {"properties", {{"type", {{"const", type.name}}}}}}},
                              {"then", JsonSchemaOf(WrittenKeys(type.AllKeys()))}});
  }
  // Without a type of its own, a check takes that of the defaults.
  check["allOf"].push_back(
      {{"if", {{"not", {{"required", {"type"}}}}}},
       {"then", JsonSchemaOf(WrittenKeys(DefaultsKeys()) + Keys{{"name", kText, "a name of its own"}})}});
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A tieout suite"}};
  schema.update(JsonSchemaOf(Suite::keys()));
  schema["properties"]["defaults"].update(AnyOf({JsonSchemaOf(WrittenKeys(DefaultsKeys())), {{"type", "null"}}}));
  schema["definitions"] = {{"datasources", JsonSchemaOf(Datasource::keys())}, {"checks", check}};
  return Dump(schema);
}

}  // namespace tieout
