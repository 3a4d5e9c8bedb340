#include "connectors/iceberg/iceberg_schema.h"

#include <map>
#include <utility>

#include "base/error.h"
#include "connectors/snapshots/json_members.h"
#include "source/table_limits.h"
#include "values/exported_text.h"
#include "values/nested.h"

namespace tieout {
namespace {

using nlohmann::json;

std::optional<Type> IcebergPrimitive(const std::string& name) {
  static const std::map<std::string, Type> kTypes = {{"unknown", Type()},
                                                     {"boolean", Type::Of(TypeId::kBoolean)},
                                                     {"int", Type::Integer(32)},
                                                     {"long", Type::Integer(64)},
                                                     {"float", Type::Floating(4)},
                                                     {"double", Type::Floating(8)},
                                                     {"date", Type::Of(TypeId::kDate)},
                                                     {"time", Type::Temporal(TypeId::kTime, 6)},
                                                     {"timestamp", Type::Temporal(TypeId::kTimestamp, 6)},
                                                     {"timestamptz", Type::Temporal(TypeId::kTimestamp, 6, true)},
                                                     {"timestamp_ns", Type::Temporal(TypeId::kTimestamp, 9)},
                                                     {"timestamptz_ns", Type::Temporal(TypeId::kTimestamp, 9, true)},
                                                     {"string", Type::Of(TypeId::kText)},
                                                     {"uuid", Type::Of(TypeId::kUuid)},
                                                     {"variant", Type::Of(TypeId::kJson)}};
  if (const auto found = kTypes.find(name); found != kTypes.end()) return found->second;
  // Shapes are stored as well-known binary.
  if (name == "binary" || name.starts_with("fixed[") || name.starts_with("geometry") || name.starts_with("geography"))
    return Type::Of(TypeId::kBytes);
  return ParseDecimalType(name);
}

class IcebergSchemaReader {
 public:
  IcebergSchemaReader(const json& name_mapping, const std::string& table) : table_(&table) { Map(name_mapping, 0); }

  std::vector<SchemaField> Members(const json& type, size_t depth) {
    std::vector<SchemaField> members;
    for (const json& field : type.at("fields")) {
      if (depth == 0) column_ = field.at("name");
      SchemaField& member = members.emplace_back(Read(field.at("type"), depth + 1));
      member.name = field.at("name");
      member.id = field.at("id").get<int32_t>();
      member.stored_names = names_[*member.id];
      member.initial_default = CellOf(member, MemberOf(field, "initial-default"));
    }
    return members;
  }

 private:
  void Map(const json& mappings, size_t depth) {
    if (depth > kDeepestType) FailTooDeep(*table_);
    for (const json& mapping : mappings) {
      if (const json& id = MemberOf(mapping, "field-id"); !id.is_null())
        names_[id.get<int32_t>()] = mapping.at("names").get<std::vector<std::string>>();
      Map(MemberOf(mapping, "fields"), depth + 1);
    }
  }

  SchemaField Read(const json& type, size_t depth) {
    if (depth > kDeepestType) FailTooDeep(*table_);
    const std::string kind = type.is_string() ? type : type.at("type");
    const auto child = [&](const char* member) {
      SchemaField field = Read(type.at(member), depth + 1);
      field.name = member;
      return field;
    };
    if (kind == "list") return SchemaField::Nested(TypeId::kList, {child("element")});
    if (kind == "map") return SchemaField::Nested(TypeId::kMap, {child("key"), child("value")});
    if (kind == "struct") return SchemaField::Nested(TypeId::kStruct, Members(type, depth));
    if (const std::optional<Type> primitive = IcebergPrimitive(kind)) return {.type = *primitive};
    Fail("{}: column \"{}\" has the Iceberg type {}, which tieout does not implement; compare a copy without it",
         *table_, column_, kind);
  }

  /// Converts a default value to a cell.
  std::optional<std::string> CellOf(const SchemaField& field, const json& written) const {
    if (written.is_null()) return std::nullopt;
    std::optional<std::string> cell;
    if (field.type.is_nested()) {
      cell = NestedCellOf(field, written);
    } else if (field.type.id == TypeId::kBytes) {
      cell = FromHex(written.get<std::string>());
    } else if (!written.is_structured() && field.type.id != TypeId::kJson) {
      cell = CellFromText(field.type, written.is_string() ? written.get<std::string>() : written.dump());
    }
    if (!cell)
      Fail("{}: the default of column \"{}\" is no {}; name an earlier @VERSION", *table_, column_, field.type.Name());
    return cell;
  }

  std::string NestedCellOf(const SchemaField& field, const json& written) const {
    std::string cell;
    const auto append = [&](const SchemaField& child, const json& value) {
      AppendChild(cell, child.type, CellOf(child, value));
    };
    if (field.type.id == TypeId::kList) {
      for (const json& item : written) append(field.children[0], item);
    } else if (field.type.id == TypeId::kMap) {
      for (size_t i = 0; i < written.at("keys").size(); ++i) {
        append(field.children[0], written.at("keys").at(i));
        append(field.children[1], written.at("values").at(i));
      }
    } else {
      for (const SchemaField& member : field.children) {
        const std::string id = std::to_string(member.id.value_or(-1));
        written.contains(id) ? append(member, written.at(id)) : AppendChild(cell, member.type, member.initial_default);
      }
    }
    return cell;
  }

  const std::string* table_;
  std::string column_;
  std::map<int32_t, std::vector<std::string>> names_;
};

}  // namespace

std::vector<SchemaField> ReadIcebergSchema(const json& schema, const json& name_mapping, const std::string& table) {
  return IcebergSchemaReader(name_mapping, table).Members(schema, 0);
}

}  // namespace tieout
