#pragma once

#include <nlohmann/json.hpp>
#include <utility>

namespace tieout {

/// Returns a member of a JSON object, or `otherwise` if it is missing or null.
template <typename T>
T MemberOr(const nlohmann::json& object, const char* name, T otherwise) {
  return object.contains(name) && !object.at(name).is_null() ? object.at(name).get<T>() : std::move(otherwise);
}

/// Returns a member of a JSON object without copying it. A missing one is null, which iterates as an empty array.
inline const nlohmann::json& MemberOf(const nlohmann::json& object, std::string_view name) {
  static const nlohmann::json kMissing;
  return object.contains(name) ? object.at(name) : kMissing;
}

}  // namespace tieout
