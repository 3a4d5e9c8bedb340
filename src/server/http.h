#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/file.h"
#include "checks/node.h"
#include "report/json_values.h"

namespace tieout {

/// Holds a request that has passed the guards.
struct Request {
  /// This is the number that stood for `{id}` in the route's path.
  int64_t id = 0;
  std::multimap<std::string, std::string> query;
  std::string body;

  /// Parses the body, and throws a 422 unless it is an object with only these members. An empty body counts as `{}`.
  Json Object(const std::vector<std::string>& members) const;
  /// Parses the body, and throws a 422 unless it is a list of such objects.
  Json Objects(const std::vector<std::string>& members) const;
  /// Turns a body that lists objects into one request each, with its `id`, and its other members as parameters.
  std::vector<Request> Each(std::vector<std::string> parameters) const;

  /// Throws a 422 for any other parameter, since ignoring a filter would give a wrong answer.
  void RefuseParametersBut(const std::vector<std::string>& known) const;
  /// Returns every value of a parameter that may repeat. With `choices`, each must be one of them, in any case.
  std::vector<std::string> Texts(const std::string& parameter, const std::vector<std::string>& choices = {}) const;
  // These throw a 422 if the parameter repeats.
  std::optional<std::string> OneText(const std::string& parameter, const std::vector<std::string>& choices = {}) const;
  std::optional<int64_t> Number(const std::string& parameter, int64_t most = INT64_MAX) const;
  bool Switch(const std::string& parameter) const { return OneText(parameter, {"true", "false"}) == "true"; }
};

struct Route {
  std::string method;
  /// The path is what follows /api. It may hold `{id}`.
  std::string path;
  std::string summary;
  std::function<Json(const Request&)> handle;
  /// These two name schemas in the OpenAPI description, or are empty. A reply that ends in [] is a page of such items.
  std::string body = {};
  std::string reply = {};
  std::vector<std::string> parameters = {};
  int status = 200;
  bool needs_token = true;
  /// A route that replies with a file of text has this in place of `handle`.
  std::function<std::shared_ptr<File>(const Request&)> download = {};

  /// Returns `parameters`, and those of paging if the reply is a page.
  std::vector<std::string> AllParameters() const;
};
using Routes = std::vector<Route>;

/// Refuses a request with an HTTP status. Its `what()` is the JSON of the reply.
class HttpError : public std::runtime_error {
 public:
  HttpError(int status, const Json& detail) : std::runtime_error(Dump({{"detail", detail}})), status_(status) {}

  /// Returns a 422 that lists the problems. A problem's place is its path, such as `body/properties/diff_change_types`.
  static HttpError Invalid(const std::vector<Problem>& problems);
  static HttpError NotFound(std::string_view what, int64_t id);

  int status() const { return status_; }

 private:
  int status_;
};

/// Holds the page of a list that a request asks for, as in `?page=2&size=50`.
struct Paging {
  int64_t page = 1;
  int64_t size = 50;

  explicit Paging(const Request& request);
  int64_t offset() const { return (page - 1) * size; }
  /// Builds the reply from the items of this page alone.
  Json Page(Json items, int64_t total) const;
  /// Builds the reply by cutting this page out of all items.
  Json Slice(const Json& all) const;
};

/// These two read a member that must be an id or a list of ids. They throw a 422 if it is not.
int64_t IdOf(const Json& value, const std::string& place);
std::vector<int64_t> IdsOf(const Json& list, const std::string& place);

}  // namespace tieout
