#include "connectors/formats/avro/avro_schema.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "base/error.h"
#include "connectors/storage/arrow_status.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

using nlohmann::json;
using Encoding = AvroNode::Encoding;

std::optional<int32_t> IdIn(const json& object, const char* name) {
  return object.contains(name) && object.at(name).is_number_integer() ? std::optional(object.at(name).get<int32_t>())
                                                                      : std::nullopt;
}

std::string TextIn(const json& object, const char* name) {
  return object.contains(name) && object.at(name).is_string() ? object.at(name).get<std::string>() : "";
}

AvroNode NodeOf(Encoding encoding, Type type) {
  return {.encoding = encoding, .field = {.name = "", .type = std::move(type)}};
}

std::optional<AvroNode> Primitive(const std::string& name) {
  if (name == "null") return NodeOf(Encoding::kNull, Type());
  if (name == "boolean") return NodeOf(Encoding::kBoolean, Type::Of(TypeId::kBoolean));
  if (name == "int") return NodeOf(Encoding::kInt, Type::Integer(32));
  if (name == "long") return NodeOf(Encoding::kLong, Type::Integer(64));
  if (name == "float") return NodeOf(Encoding::kFloat, Type::Floating(4));
  if (name == "double") return NodeOf(Encoding::kDouble, Type::Floating(8));
  if (name == "bytes") return NodeOf(Encoding::kBytes, Type::Of(TypeId::kBytes));
  if (name == "string") return NodeOf(Encoding::kBytes, Type::Of(TypeId::kText));
  return std::nullopt;
}

std::optional<Type> LogicalTypeOfLong(const json& schema, std::string_view logical) {
  static const std::map<std::string_view, int> kScales = {{"millis", 3}, {"micros", 6}, {"nanos", 9}};
  const size_t dash = logical.rfind('-');
  const auto unit = kScales.find(logical.substr(dash + 1));
  if (unit == kScales.end()) return std::nullopt;
  const std::string_view kind = logical.substr(0, dash);
  if (logical == "time-micros") return Type::Temporal(TypeId::kTime, 6);
  if (kind != "timestamp" && kind != "local-timestamp") return std::nullopt;
  // Iceberg marks a local time in a way of its own.
  const bool is_local =
      kind != "timestamp" || (schema.contains("adjust-to-utc") && schema.at("adjust-to-utc") == false);
  return Type::Temporal(TypeId::kTimestamp, unit->second, !is_local);
}

std::optional<Type> LogicalTypeOfBytes(const json& schema, std::string_view logical, const AvroNode& node) {
  if (logical == "uuid" && node.size == 16) return Type::Of(TypeId::kUuid);
  if (logical == "duration" && node.size == 12) return Type::Of(TypeId::kInterval);
  if (logical != "decimal") return std::nullopt;
  // BigQuery's BIGNUMERIC has this many digits, and still fits in 32 bytes.
  constexpr int kMostDigits = 77;
  const int precision = IdIn(schema, "precision").value_or(0);
  const int scale = IdIn(schema, "scale").value_or(0);
  if (precision > kMostDigits) throw ArrowFailure(fmt::format("a decimal has more than {} digits", kMostDigits));
  if (precision <= 0 || scale < 0 || scale > precision) return std::nullopt;
  return Type::FixedDecimal(precision, scale);
}

/// The specification says to ignore a logical type that is unknown or does not fit its encoding.
void ApplyLogicalType(const json& schema, AvroNode& node) {
  const std::string logical = TextIn(schema, "logicalType");
  Type& type = node.field.type;
  if (node.encoding == Encoding::kInt && logical == "date") type = Type::Of(TypeId::kDate);
  if (node.encoding == Encoding::kInt && logical == "time-millis") type = Type::Temporal(TypeId::kTime, 3);
  if (node.encoding == Encoding::kLong) type = LogicalTypeOfLong(schema, logical).value_or(type);
  if (type.id == TypeId::kBytes) type = LogicalTypeOfBytes(schema, logical, node).value_or(type);
  if (type.id != TypeId::kText) return;
  // BigQuery writes these two types as strings.
  if (TextIn(schema, "sqlType") == "JSON") type = Type::Of(TypeId::kJson);
  if (logical == "datetime" || TextIn(schema, "sqlType") == "DATETIME")
    node.field = Field::DeclaredText("", Type::Temporal(TypeId::kTimestamp, 6));
}

AvroNode Nest(Encoding encoding, TypeId id, std::vector<AvroNode> children) {
  std::vector<Field> fields;
  for (const AvroNode& child : children) {
    if (encoding == Encoding::kMixedUnion && child.encoding == Encoding::kNull) continue;
    fields.push_back({.name = child.field.name, .type = child.field.type, .id = child.field.id});
  }
  AvroNode node = NodeOf(encoding, Type::Nested(id, std::move(fields)));
  node.children = std::move(children);
  return node;
}

AvroNode Named(AvroNode node, std::string name, std::optional<int32_t> id = std::nullopt) {
  node.field.name = std::move(name);
  node.field.id = id;
  return node;
}

AvroNode UnionOf(std::vector<AvroNode> branches) {
  std::vector<AvroNode*> filled;
  for (AvroNode& branch : branches) {
    if (branch.encoding != Encoding::kNull) filled.push_back(&branch);
  }
  const bool is_whole = std::ranges::all_of(filled, [](auto* node) { return node->field.type.id == TypeId::kInteger; });
  if (filled.size() > 1 && !is_whole) {
    // These are the names that Spark gives.
    for (size_t i = 0; i < filled.size(); ++i) filled[i]->field.name = fmt::format("member{}", i);
    return Nest(Encoding::kMixedUnion, TypeId::kStruct, std::move(branches));
  }
  for (size_t i = 0; filled.size() > 1 && i < filled.size(); ++i) filled[i]->field.type = Type::Integer(64);
  AvroNode node{.encoding = Encoding::kUnion, .field = filled.empty() ? Field() : filled[0]->field};
  node.children = std::move(branches);
  return node;
}

class SchemaParser {
 public:
  explicit SchemaParser(const std::string& file) : file_(&file) {}

  AvroNode Parse(const json& schema, const std::string& space, size_t depth) {
    if (depth > kDeepestType) FailTooDeep(*file_);
    // Every level holds the types of those below it, and a name can repeat a whole tree.
    weight_ += depth + 1;
    if (weight_ > 20 * kMostTableColumns) throw ArrowFailure("its schema is too large");
    if (schema.is_string()) return Resolve(schema.get<std::string>(), space, depth);
    if (schema.is_array()) {
      std::vector<AvroNode> branches;
      for (const json& branch : schema) branches.push_back(Parse(branch, space, depth + 1));
      return UnionOf(std::move(branches));
    }
    const std::string kind = TextIn(schema, "type");
    if (kind == "record" || kind == "error" || kind == "enum" || kind == "fixed") return Define(schema, space, depth);
    if (kind == "array") return ParseArray(schema, space, depth);
    if (kind == "map") {
      return Nest(Encoding::kItems, TypeId::kMap,
                  {Named(NodeOf(Encoding::kBytes, Type::Of(TypeId::kText)), "key"),
                   Named(Parse(schema.at("values"), space, depth + 1), "value")});
    }
    AvroNode node = Parse(schema.at("type"), space, depth + 1);
    ApplyLogicalType(schema, node);
    return node;
  }

 private:
  struct Definition {
    const json* schema;
    std::string space;
    bool is_open = false;
  };

  static std::string FullName(const std::string& name, const std::string& space) {
    return space.empty() || name.find('.') != std::string::npos ? name : space + "." + name;
  }

  AvroNode Resolve(const std::string& name, const std::string& space, size_t depth) {
    if (std::optional<AvroNode> primitive = Primitive(name)) return std::move(*primitive);
    auto found = definitions_.find(FullName(name, space));
    if (found == definitions_.end()) found = definitions_.find(name);
    if (found == definitions_.end()) throw ArrowFailure(fmt::format("its schema names no type \"{}\"", name));
    if (found->second.is_open)
      Fail("{}: the Avro type \"{}\" contains itself, which no column's type can; write it as JSON", *file_, name);
    return Define(*found->second.schema, std::string(found->second.space), depth);
  }

  AvroNode Define(const json& schema, const std::string& outer_space, size_t depth) {
    const std::string name =
        FullName(schema.at("name"), schema.contains("namespace") ? TextIn(schema, "namespace") : outer_space);
    Definition& definition = definitions_[name] = {.schema = &schema, .space = outer_space};
    if (schema.at("type") == "enum") {
      AvroNode node = NodeOf(Encoding::kEnum, Type::Of(TypeId::kText));
      node.symbols = schema.at("symbols").get<std::vector<std::string>>();
      weight_ += node.symbols.size();
      return node;
    }
    if (schema.at("type") == "fixed") {
      AvroNode node = NodeOf(Encoding::kFixed, Type::Of(TypeId::kBytes));
      node.size = schema.at("size");
      ApplyLogicalType(schema, node);
      return node;
    }
    const std::string space = name.substr(0, name.find('.') == std::string::npos ? 0 : name.rfind('.'));
    std::vector<AvroNode> members;
    definition.is_open = true;
    for (const json& member : schema.at("fields"))
      members.push_back(Named(Parse(member.at("type"), space, depth + 1), member.at("name"), IdIn(member, "field-id")));
    definition.is_open = false;
    return Nest(Encoding::kRecord, TypeId::kStruct, std::move(members));
  }

  AvroNode ParseArray(const json& schema, const std::string& space, size_t depth) {
    AvroNode item = Parse(schema.at("items"), space, depth + 1);
    // Iceberg writes a map whose keys are not text as an array of pairs.
    if (TextIn(schema, "logicalType") == "map" && item.encoding == Encoding::kRecord && item.children.size() == 2)
      return Nest(Encoding::kItems, TypeId::kMap, std::move(item.children));
    return Nest(Encoding::kItems, TypeId::kList, {Named(std::move(item), "element")});
  }

  const std::string* file_;
  std::map<std::string, Definition> definitions_;
  size_t weight_ = 0;
};

}  // namespace

AvroNode ParseAvroSchema(std::string_view text, const std::string& file) {
  try {
    const json schema = json::parse(text);
    AvroNode root = SchemaParser(file).Parse(schema, "", 0);
    if (root.encoding == Encoding::kRecord) return root;
    return Nest(Encoding::kRecord, TypeId::kStruct, {Named(std::move(root), "value")});
  } catch (const json::exception& error) {
    throw ArrowFailure(fmt::format("its schema is not valid ({})", error.what()));
  }
}

}  // namespace tieout
