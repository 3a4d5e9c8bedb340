#include "connectors/delta/schema.h"

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "base/error.h"
#include "base/text.h"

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
                                                     {"date", Type::Of(TypeId::kDate)},
                                                     {"timestamp", Type::Temporal(TypeId::kTimestamp, 6, true)},
                                                     {"timestamp_ntz", Type::Temporal(TypeId::kTimestamp, 6)}};
  if (const auto found = kTypes.find(name); found != kTypes.end()) return found->second;
  constexpr std::string_view kDecimal = "decimal(";
  if (!name.starts_with(kDecimal) || !name.ends_with(')')) return std::nullopt;
  const std::vector<std::string> sizes = Split(name.substr(kDecimal.size(), name.size() - kDecimal.size() - 1), ',');
  const std::optional<uint64_t> precision = ParseCount(Trim(sizes.front()));
  const std::optional<uint64_t> scale = ParseCount(Trim(sizes.back()));
  if (sizes.size() != 2 || !precision || !scale || *precision == 0 || *precision > 38 || *scale > *precision)
    return std::nullopt;
  return Type::FixedDecimal(static_cast<int>(*precision), static_cast<int>(*scale));
}

struct SchemaReader {
  const std::string* table;
  bool takes_physical_names;

  Type Read(const json& type, const std::string& column, int depth) const {
    constexpr int kDeepest = 200;
    if (depth > kDeepest) Fail("{}: column \"{}\" is nested more than {} deep", *table, column, kDeepest);
    const std::string kind = type.is_string() ? type : type.at("type");
    const auto child = [&](const char* member) {
      return Field{.name = member, .type = Read(type.at(member), column, depth + 1)};
    };
    if (kind == "array") return Type::Nested(TypeId::kList, {child("elementType")});
    if (kind == "map") return Type::Nested(TypeId::kMap, {child("keyType"), child("valueType")});
    if (kind == "udt") return child("sqlType").type;
    if (kind == "struct") {
      std::vector<Field> members;
      for (const json& field : type.at("fields")) {
        const std::string name = field.at("name");
        members.push_back({.name = takes_physical_names
                                       ? field.at("metadata").at("delta.columnMapping.physicalName").get<std::string>()
                                       : name,
                           .type = Read(field.at("type"), depth == 0 ? name : column, depth + 1)});
      }
      return Type::Nested(TypeId::kStruct, std::move(members));
    }
    if (const std::optional<Type> primitive = PrimitiveNamed(kind)) return *primitive;
    Fail("{}: column \"{}\" has the Delta type {}, which tieout does not implement; compare a copy without it", *table,
         column, kind);
  }
};

}  // namespace

std::vector<Field> FieldsOf(const Snapshot& snapshot, DeltaNames names) {
  const SchemaReader reader{.table = &snapshot.name,
                            .takes_physical_names = snapshot.maps_columns && names == DeltaNames::kInFiles};
  try {
    return reader.Read(json::parse(snapshot.schema), "", 0).children;
  } catch (const json::exception& error) {
    Fail("{}: the schema in the Delta log is damaged ({}); name an earlier @VERSION", snapshot.name, error.what());
  }
}

}  // namespace tieout
