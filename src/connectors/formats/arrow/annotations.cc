#include "connectors/formats/arrow/annotations.h"

#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace tieout {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::pair<std::string_view, const char*>, 6> kDecidingParameters = {{
    {"pandas.period", "freq"},
    {"pandas.interval", "closed"},
    {"arrow.fixed_shape_tensor", "shape"},
    {"arrow.fixed_shape_tensor", "permutation"},
    {"arrow.fixed_shape_tensor", "dim_names"},
    {"arrow.variable_shape_tensor", "permutation"},
}};

std::string Lookup(const arrow::KeyValueMetadata* metadata, std::string_view key) {
  return metadata == nullptr ? "" : metadata->Get(key).ValueOr("");
}

/// Parses JSON but drops everything nested deeper than is needed, so that printing it cannot overflow the stack.
Json ParseShallow(const std::string& text) {
  return Json::parse(
      text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= 3; },
      /*allow_exceptions=*/false);
}

void Describe(const std::string& extension, const std::string& parameters, std::vector<std::string>& found) {
  for (const auto& [name, parameter] : kDecidingParameters) {
    if (name != extension) continue;
    if (const Json given = ParseShallow(parameters); given.contains(parameter))
      found.push_back(fmt::format("{} with {} {}", name, parameter, given.at(parameter).dump()));
  }
}

/// Collects the extensions in a field. Arrow leaves an extension in the field's metadata unless some library in the
/// process has registered it, so both places are checked.
void Collect(const arrow::Field& field, std::vector<std::string>& found) {
  Describe(Lookup(field.metadata().get(), "ARROW:extension:name"),
           Lookup(field.metadata().get(), "ARROW:extension:metadata"), found);
  const arrow::DataType* type = field.type().get();
  if (type->id() == arrow::Type::DICTIONARY) type = static_cast<const arrow::DictionaryType*>(type)->value_type().get();
  if (type->id() == arrow::Type::EXTENSION) {
    const auto& extension = static_cast<const arrow::ExtensionType&>(*type);
    Describe(extension.extension_name(), extension.Serialize(), found);
  }
  for (const std::shared_ptr<arrow::Field>& child : type->fields()) Collect(*child, found);
}

}  // namespace

std::string ExtensionsOf(const arrow::Field& column) {
  std::vector<std::string> found;
  Collect(column, found);
  return Join(found);
}

std::optional<int32_t> FieldIdOf(const arrow::Field& field) {
  for (const char* key : {"PARQUET:field_id", "iceberg.id"}) {
    const std::optional<uint64_t> id = ParseCount(Lookup(field.metadata().get(), key));
    if (id && *id <= INT32_MAX) return static_cast<int32_t>(*id);
  }
  return std::nullopt;
}

std::vector<Note> NoteUnstoredIndex(const arrow::KeyValueMetadata* metadata, const std::string& file) {
  const std::string text = Lookup(metadata, "pandas");
  if (text.find("\"range\"") == std::string::npos) return {};
  const Json written = ParseShallow(text);
  if (!written.contains("index_columns")) return {};
  for (const Json& index : written.at("index_columns")) {
    if (!index.contains("name") || index.at("name").is_null()) continue;
    return {{"index_not_stored",
             fmt::format("{}: pandas kept the index {} out of the columns, so it is not compared; write the file after "
                         "reset_index()",
                         file, index.at("name").dump())}};
  }
  return {};
}

}  // namespace tieout
