#include "connectors/remote/json_answer.h"

namespace tieout {
namespace {

bool NestsTooDeep(const std::string& text) {
  constexpr int kDeepest = 1000;
  int depth = 0;
  bool is_in_string = false;
  for (size_t at = 0; at < text.size() && depth <= kDeepest; ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string) depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
  }
  return depth > kDeepest;
}

}  // namespace

nlohmann::json JsonIn(const std::string& text) {
  if (NestsTooDeep(text)) return nullptr;
  nlohmann::json parsed = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (parsed.is_discarded()) return nullptr;
  return parsed;
}

const nlohmann::json& ValueAt(const nlohmann::json& root, const char* pointer) {
  static const nlohmann::json kNone;
  const nlohmann::json::json_pointer place(pointer);
  return root.contains(place) ? root.at(place) : kNone;
}

std::string TextAt(const nlohmann::json& root, const char* pointer) {
  const nlohmann::json& value = ValueAt(root, pointer);
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

}  // namespace tieout
