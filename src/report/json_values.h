#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/unicode.h"
#include "result/suite_result.h"

namespace tieout {

// This header is for code that embeds results in JSON of its own. It is slow to compile.

using Json = nlohmann::ordered_json;

inline Json Text(const std::string& text) { return MakeValidUtf8(text); }
inline Json TextOrNull(const std::optional<std::string>& text) { return text ? Text(*text) : Json(); }

template <typename Items, typename Convert>
Json Array(const Items& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json RowJson(const PrintedRow& row);
/// The result must have an explanation.
Json ExplanationJson(const DiffResult& result);
Json NoteJson(const Note& note);
Json DiffJson(const DiffResult& result);
Json CheckResultJson(const CheckResult& result);
Json SuiteJson(const SuiteResult& result);
/// Returns a JSON number if the text is a number, and otherwise the text. The number may be rounded to a double.
Json NumberOrText(const std::optional<std::string>& text);
/// Serializes JSON with indentation. It escapes to ASCII so that no value can control the terminal that shows it.
std::string Dump(const Json& json);

}  // namespace tieout
