#include "connectors/delta/schema.h"

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "base/error.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

using nlohmann::json;

std::optional<Type> PrimitiveNamed(const std::string& name) {
  static const std::map<std::string, Type> kTypes = {{"void", Type()},
                                                     {"boolean", Type::Of(TypeId::kBoolean)},
                                                     {"byte", Type::Integer(8)},
                                                     {"short", Type::Integer(16)},
                                                     {"integer", Type::Integer(32)},
                                                     {"long", Type::Integer(64)},
                                                     {"float", Type::Floating(4)},
                                                     {"double", Type::Floating(8)},
                                                     {"string", Type::Of(TypeId::kText)},
                                                     {"binary", Type::Of(TypeId::kBytes)},
                                                     {"variant", Type::Of(TypeId::kJson)},
                                                     {"date", Type::Of(TypeId::kDate)},
                                                     {"timestamp", Type::Temporal(TypeId::kTimestamp, 6, true)},
                                                     {"timestamp_ntz", Type::Temporal(TypeId::kTimestamp, 6)}};
  if (const auto found = kTypes.find(name); found != kTypes.end()) return found->second;
  // Shapes are stored as well-known binary.
  if (name.starts_with("geometry") || name.starts_with("geography")) return Type::Of(TypeId::kBytes);
  return ParseDecimalType(name);
}

struct SchemaReader {
  const Snapshot* snapshot;

  std::string PhysicalNameOf(const json& field) const {
    return snapshot->mapping == Snapshot::Mapping::kNone ? field.at("name")
                                                         : field.at("metadata").at("delta.columnMapping.physicalName");
  }

  SchemaField ReadMember(const json& field, const std::string& column, size_t depth) const {
    SchemaField member = Read(field.at("type"), column, depth + 1);
    member.name = field.at("name");
    if (snapshot->mapping == Snapshot::Mapping::kById) {
      member.id = field.at("metadata").at("delta.columnMapping.id").get<int32_t>();
    } else {
      member.stored_names = {PhysicalNameOf(field)};
    }
    return member;
  }

  SchemaField Read(const json& type, const std::string& column, size_t depth) const {
    if (depth > kDeepestType)
      Fail("{}: column \"{}\" is nested more than {} deep", snapshot->name, column, kDeepestType);
    const std::string kind = type.is_string() ? type : type.at("type");
    const auto child = [&](const char* member) {
      SchemaField field = Read(type.at(member), column, depth + 1);
      field.name = member;
      return field;
    };
    if (kind == "array") return SchemaField::Nested(TypeId::kList, {child("elementType")});
    if (kind == "map") return SchemaField::Nested(TypeId::kMap, {child("keyType"), child("valueType")});
    if (kind == "udt") return child("sqlType");
    if (kind == "struct") {
      std::vector<SchemaField> members;
      for (const json& field : type.at("fields")) {
        if (field.at("type") != "void") members.push_back(ReadMember(field, column, depth));
      }
      return SchemaField::Nested(TypeId::kStruct, std::move(members));
    }
    if (const std::optional<Type> primitive = PrimitiveNamed(kind)) return {.type = *primitive};
    Fail("{}: column \"{}\" has the Delta type {}, which tieout does not implement; compare a copy without it",
         snapshot->name, column, kind);
  }
};

}  // namespace

DeltaSchema DeltaSchema::Of(const Snapshot& snapshot) {
  const SchemaReader reader{.snapshot = &snapshot};
  DeltaSchema schema;
  try {
    const json root = json::parse(snapshot.schema);
    for (const json& field : root.at("fields")) {
      if (field.at("type") == "void") {
        schema.void_columns.push_back(field.at("name"));
        continue;
      }
      schema.columns.push_back(reader.ReadMember(field, field.at("name"), 0));
      schema.physical_names.push_back(reader.PhysicalNameOf(field));
    }
  } catch (const json::exception& error) {
    Fail("{}: the schema in the Delta log is damaged ({}); name an earlier @VERSION", snapshot.name, error.what());
  }
  return schema;
}

}  // namespace tieout
