#include "server/http.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace tieout {

namespace {

Json ParseBody(const std::string& body) {
  static constexpr int kDeepest = 16;
  const auto mind_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > kDeepest)
      throw HttpError::Invalid({{"body", fmt::format("the body nests more than {} deep", kDeepest)}});
    return true;
  };
  return body.empty() ? Json::object() : Json::parse(body, mind_depth, /*allow_exceptions=*/false);
}

void RequireObjectOf(const std::vector<std::string>& members, const Json& object, const std::string& place) {
  if (!object.is_object()) throw HttpError::Invalid({{place, "this must be a JSON object"}});
  std::vector<Problem> problems;
  for (const auto& [name, value] : object.items()) {
    if (std::ranges::count(members, name) == 0)
      problems.push_back({place + "/" + name, fmt::format("no member \"{}\"; {}", name, Suggest(name, members))});
  }
  if (!problems.empty()) throw HttpError::Invalid(problems);
}

}  // namespace

Json Request::Object(const std::vector<std::string>& members) const {
  Json object = ParseBody(body);
  RequireObjectOf(members, object, "body");
  return object;
}

Json Request::Objects(const std::vector<std::string>& members) const {
  Json list = ParseBody(body);
  if (!list.is_array()) throw HttpError::Invalid({{"body", "the body must be a JSON list"}});
  for (size_t i = 0; i < list.size(); ++i) RequireObjectOf(members, list[i], fmt::format("body/{}", i));
  return list;
}

std::vector<Request> Request::Each(std::vector<std::string> parameters) const {
  parameters.emplace_back("id");
  std::vector<Request> requests;
  for (const Json& object : Objects(parameters)) {
    Request& request = requests.emplace_back();
    request.id = IdOf(object.value("id", Json()), "body/id");
    for (const auto& [name, value] : object.items())
      request.query.emplace(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return requests;
}

void Request::RefuseParametersBut(const std::vector<std::string>& known) const {
  for (const auto& [name, value] : query) {
    if (std::ranges::count(known, name) > 0) continue;
    throw HttpError::Invalid(
        {{"query/" + name, fmt::format("no parameter \"{}\"; {}", name,
                                       known.empty() ? "this route takes none" : Suggest(name, known))}});
  }
}

std::vector<std::string> Request::Texts(const std::string& parameter, const std::vector<std::string>& choices) const {
  std::vector<std::string> texts;
  for (const auto& [name, value] : query) {
    if (name != parameter) continue;
    const auto choice =
        std::ranges::find(choices, AsciiLower(value), [](const std::string& one) { return AsciiLower(one); });
    if (!choices.empty() && choice == choices.end())
      throw HttpError::Invalid({{"query/" + parameter, fmt::format("{} takes one of {}", parameter, Join(choices))}});
    texts.push_back(choices.empty() ? value : *choice);
  }
  return texts;
}

std::optional<std::string> Request::OneText(const std::string& parameter,
                                            const std::vector<std::string>& choices) const {
  const std::vector<std::string> texts = Texts(parameter, choices);
  if (texts.size() > 1) throw HttpError::Invalid({{"query/" + parameter, parameter + " takes one value"}});
  return texts.empty() ? std::nullopt : std::optional(texts[0]);
}

std::optional<int64_t> Request::Number(const std::string& parameter, int64_t most) const {
  const std::optional<std::string> text = OneText(parameter);
  if (!text) return std::nullopt;
  const uint64_t number = ParseCount(*text).value_or(0);
  if (number < 1 || std::cmp_greater(number, most))
    throw HttpError::Invalid(
        {{"query/" + parameter, fmt::format("{} takes a whole number from 1 to {}", parameter, most)}});
  return static_cast<int64_t>(number);
}

std::vector<std::string> Route::AllParameters() const {
  std::vector<std::string> all = parameters;
  if (reply.ends_with("[]")) all.insert(all.end(), {"page", "size"});
  return all;
}

HttpError HttpError::Invalid(const std::vector<Problem>& problems) {
  return {422, Array(problems, [](const Problem& problem) {
            return Json{{"loc", Split(problem.place, '/')}, {"msg", problem.message}, {"type", "value_error"}};
          })};
}

HttpError HttpError::NotFound(std::string_view what, int64_t id) {
  return {404, fmt::format("there is no {} {}", what, id)};
}

Paging::Paging(const Request& request)
    : page(request.Number("page", INT32_MAX).value_or(1)), size(request.Number("size", 1000).value_or(50)) {}

Json Paging::Page(Json items, int64_t total) const {
  return {{"items", std::move(items)},
          {"total", total},
          {"page", page},
          {"size", size},
          {"pages", (total + size - 1) / size}};
}

Json Paging::Slice(const Json& all) const {
  const auto total = static_cast<int64_t>(all.size());
  return Page(Json::array_t(all.begin() + std::min(offset(), total), all.begin() + std::min(offset() + size, total)),
              total);
}

int64_t IdOf(const Json& value, const std::string& place) {
  if (!value.is_number_integer() || value.get<int64_t>() < 1)
    throw HttpError::Invalid(
        {{place, fmt::format("{} takes an id, which is a whole number", Split(place, '/').back())}});
  return value.get<int64_t>();
}

std::vector<int64_t> IdsOf(const Json& list, const std::string& place) {
  if (!list.is_array() || list.empty())
    throw HttpError::Invalid({{place, Split(place, '/').back() + " takes a list of at least one id"}});
  std::vector<int64_t> ids;
  for (const Json& id : list) {
    if (std::ranges::count(ids, IdOf(id, place)) == 0) ids.push_back(IdOf(id, place));
  }
  return ids;
}

}  // namespace tieout
