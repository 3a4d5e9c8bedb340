#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tieout {

/// Parses what a server or a file holds. Returns null if that is no JSON, or is nested too deep to be copied safely.
nlohmann::json JsonIn(const std::string& text);
/// Returns the value at a JSON pointer such as "/error/message", or null.
const nlohmann::json& ValueAt(const nlohmann::json& root, const char* pointer);
/// Returns the string, number or boolean at a JSON pointer as text, or "".
std::string TextAt(const nlohmann::json& root, const char* pointer);

}  // namespace tieout
