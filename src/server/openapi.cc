#include "server/openapi.h"

#include "base/text.h"
#include "checks/json_schema.h"
#include "server/check_body.h"

namespace tieout {
namespace {

Json Reference(const std::string& schema) { return {{"$ref", "#/components/schemas/" + schema}}; }

/// Returns the schema for a type in shorthand: `integer`, `string?` for one that may be null, `integer[]` for a list,
/// `a|b|c` for a choice, or a schema's name.
Json TypeOf(const std::string& type) {
  if (type.ends_with('?')) return {{"anyOf", {TypeOf(type.substr(0, type.size() - 1)), {{"type", "null"}}}}};
  if (type.ends_with("[]")) return {{"type", "array"}, {"items", TypeOf(type.substr(0, type.size() - 2))}};
  if (type.find('|') != std::string::npos) return {{"enum", Split(type, '|')}};
  return Among(type, {"integer", "number", "string", "boolean", "object"}) ? Json{{"type", type}} : Reference(type);
}

/// Returns the schema of an object whose members are written as `name:type name:type`.
Json ObjectOf(const std::string& members) {
  Json object = {{"type", "object"}};
  for (const std::string& member : Split(members, ' '))
    object["properties"][Split(member, ':')[0]] = TypeOf(Split(member, ':')[1]);
  return object;
}

Json Schemas() {
  const std::string body =
      "rule:string container_id:integer? description:string? fields:string[]? filter:string? "
      "status:Active|Disabled|Draft|Discarded|Invalid properties:object? name:string? coverage:number? tags:string[]? "
      "additional_metadata:object?";
  const std::string status = "status:Active|Acknowledged|Resolved";
  const std::map<std::string, std::string> members = {
      {"Health", "status:string version:string"},
      {"Datastore", "id:integer name:string type:string"},
      {"Container", "id:integer name:string datastore_id:integer fields:Field[] primary_key:string[]"},
      {"Field", "name:string type:string"},
      {"CheckBody", body + " if_revision:string?"},
      {"Check", "id:integer read_only:boolean yaml:string? problem:string? revision:string? under_way:UnderWay? " +
                    body +
                    " definition:object? target:string? reference:string? last_status:pass|fail|error? "
                    "last_run_at:string? active_anomalies:integer trend:TrendPoint[]"},
      {"TrendPoint",
       "run_id:integer started_at:string status:pass|fail|error value:string? results:integer not_passed:integer "
       "flagged_rows:integer? message:string operation_id:integer?"},
      {"UnderWay", "id:integer status:queued|running"},
      {"RunBody",
       "check_ids:integer[]? only_active:boolean? type:string? datastore_id:integer? container_names:string[]? "
       "incremental:boolean?"},
      {"Operation",
       "id:integer status:OperationStatus result:queued|running|success|failed|aborted type:string? "
       "end_time:string? seconds:number? message:string check_ids:integer[] created_at:string "
       "started_at:string? "
       "ended_at:string? outcome:pass|fail|error? run_id:integer? progress:Progress? results:Result[]"},
      {"Progress", "check:string stage:string rows:integer steps_done:integer steps:integer"},
      {"Result",
       "name:string check:string status:pass|fail|error actual_text:string? message:string anomaly_id:integer?"},
      {"Anomaly", "id:integer " + status +
                      " name:string type:string message:string actual_text:string? created_at:string run_id:integer "
                      "quality_check_id:integer? "
                      "definition:object result:object"},
      {"StatusBody", status},
      {"StatusesBody", "ids:integer[] " + status},
      {"StatusChange", "id:integer " + status},
      {"Archival", "id:integer archive:boolean status:string"},
      {"CheckDeletion", "id:integer archive:boolean status:string delete_anomalies:boolean"},
      {"Updated", "updated:integer"},
      {"AcceptedRowsBody", "result:string? rows:object[]"},
      {"AcceptedRow", "id:integer result:string row:object created_at:string"},
      {"Added", "added:integer"},
      {"Refusal", "detail:string"},
      {"Invalid", "detail:Problem[]"},
      {"Problem", "loc:string[] msg:string type:string"},
  };
  Json schemas = {
      {"SourceRecord", {{"type", "object"}, {"description", "A sample of a diff, or else an example row by column"}}}};
  for (const auto& [name, text] : members) schemas[name] = ObjectOf(text);
  for (const std::string name : {"Container", "StatusChange", "Archival", "CheckDeletion"})
    schemas[name + "s"] = TypeOf(name + "[]");
  schemas["OperationStatus"] = {
      {"description", "The same as result, but an object while a scan that is fetched by its id is under way"},
      {"anyOf", Json::array({TypeOf("queued|running|success|failed|aborted"), TypeOf("object")})}};
  for (const CheckType& type : CheckType::All()) {
    const std::string rule = RuleOf(type.name);
    schemas["CheckBody"]["properties"]["rule"]["enum"].push_back(rule);
    schemas["CheckBody"]["allOf"].push_back(
        {{"if", {{"required", {"rule"}}, {"properties", {{"rule", {{"const", rule}}}}}}},
         {"then",
          {{"properties", {{"properties", JsonSchemaOf(ApiNamedProperties(type) + SuiteNamedProperties(type))}}}}}});
  }
  return schemas;
}

Json Content(const Json& schema) { return {{"application/json", {{"schema", schema}}}}; }

Json TypeOfParameter(const std::string& name, bool is_filter) {
  if (Among(name, {"status", "tag"})) return TypeOf(is_filter ? "string[]" : "string");
  if (Among(name, {"archive", "delete_anomalies"})) return TypeOf("boolean");
  if (name == "archived") return TypeOf("include|only");
  return TypeOf(name.starts_with("sql") ? "string" : (name == "container" ? "integer[]" : "integer"));
}

Json Describe(const Route& route) {
  const bool is_list = route.reply.ends_with("[]");
  Json operation = {{"summary", route.summary}, {"parameters", Json::array()}};
  if (route.path.find("{id}") != std::string::npos)
    operation["parameters"].push_back(
        {{"name", "id"}, {"in", "path"}, {"required", true}, {"schema", TypeOf("integer")}});
  for (const std::string& name : route.AllParameters())
    operation["parameters"].push_back({{"name", name}, {"in", "query"}, {"schema", TypeOfParameter(name, is_list)}});
  if (!route.body.empty()) operation["requestBody"]["content"] = Content(Reference(route.body));
  Json& replies = operation["responses"];
  replies[std::to_string(route.status)]["description"] = "Done";
  if (!route.reply.empty()) {
    replies[std::to_string(route.status)]["content"] =
        Content(is_list ? ObjectOf("items:" + route.reply + " total:integer page:integer size:integer pages:integer")
                        : Reference(route.reply));
  }
  if (route.download) replies["200"]["content"]["text/plain"]["schema"] = TypeOf("string");
  replies["422"] = {{"description", "Invalid"}, {"content", Content(Reference("Invalid"))}};
  replies["default"] = {{"description", "Refused"}, {"content", Content(Reference("Refusal"))}};
  if (!route.needs_token) operation["security"] = Json::array();
  return operation;
}

}  // namespace

Json DescribeApi(const Routes& routes) {
  Json description = {{"openapi", "3.1.0"}, {"info", {{"title", "tieout"}, {"version", TIEOUT_VERSION}}}};
  description["security"].push_back(Json::object({{"token", Json::array()}}));
  for (const Route& route : routes)
    description["paths"]["/api" + route.path][AsciiLower(route.method)] = Describe(route);
  description["components"] = {{"securitySchemes", {{"token", {{"type", "http"}, {"scheme", "bearer"}}}}},
                               {"schemas", Schemas()}};
  return description;
}

}  // namespace tieout
