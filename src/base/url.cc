#include "base/url.h"

#include <arrow/util/uri.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/connection_string.h"
#include "base/text.h"

namespace tieout {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool IsLetterOrDigit(char c) { return IsDigit(c) || (AsciiLower(c) >= 'a' && AsciiLower(c) <= 'z'); }

/// Removes and returns what follows the first `mark`.
std::optional<std::string_view> CutAfter(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  if (at == kNowhere) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

/// Returns the position of the `@` that ends the password, or `kNowhere` if there is no password. `rest` is the URL
/// after its `://`. A password that was not escaped may contain any of `/?#@`.
size_t EndOfPassword(std::string_view rest) {
  const size_t colon = rest.find(':');
  const size_t authority_end = std::min(rest.find_first_of("/?#"), rest.size());
  if (colon == kNowhere || colon > authority_end || rest.starts_with('[')) return kNowhere;
  const size_t at = rest.substr(0, authority_end).rfind('@');
  if (at != kNowhere && at < colon) return kNowhere;
  const std::string_view port = rest.substr(colon + 1, authority_end - colon - 1);
  // What looks like a port may be the start of a password, unless a table or parameters come before any `@`.
  const size_t first_at = rest.find('@');
  if (ParseCount(port) && rest.substr(authority_end).starts_with('/') && rest.find_first_of("?#") < first_at)
    return kNowhere;
  return first_at == kNowhere ? kNowhere : rest.substr(0, rest.find_first_of("?#", first_at)).rfind('@');
}

std::string MaskParameters(std::string_view text) {
  const std::optional<std::string_view> table = CutAfter(text, '#');
  const std::optional<std::string_view> query = CutAfter(text, '?');
  std::vector<std::string> parameters = query ? Split(*query, '&') : std::vector<std::string>();
  for (std::string& parameter : parameters) {
    const size_t equals = parameter.find('=');
    if (equals == kNowhere) continue;
    // A `uri` parameter is a driver's own address, which may hold a password in any form.
    const std::string name = PercentDecode(parameter.substr(0, equals));
    if (NamesASecret(name) || name == "uri") parameter = parameter.substr(0, equals + 1) + "***";
  }
  return fmt::format("{}{}{}{}{}", text, query ? "?" : "", Join(parameters, "&"), table ? "#" : "", table.value_or(""));
}

/// Every service has its own names for the parts of a signed URL, so the whole query is hidden. So is a user without a
/// password, which is how some services take a token.
std::string MaskWebAddress(std::string rest) {
  if (const size_t query = rest.find('?'); query != kNowhere && query + 1 < rest.size())
    rest.replace(query + 1, kNowhere, "***");
  const size_t at = rest.substr(0, rest.find_first_of("/?#")).rfind('@');
  if (at != kNowhere && rest.find(':') > at) rest.replace(0, at, "***");
  return rest;
}

}  // namespace

std::string SchemeOf(std::string_view text) {
  if (IsOdbcLocation(text)) return "odbc";
  const size_t end = text.find("://");
  const auto fits = [](char c) { return IsLetterOrDigit(c) || c == '_'; };
  const std::vector<std::string> parts = Split(text.substr(0, end == kNowhere ? 0 : end), '+');
  const auto is_name = [&](const std::string& part) { return std::ranges::all_of(part, fits); };
  return !parts.empty() && std::ranges::all_of(parts, is_name) ? AsciiLower(parts[0]) : "";
}

// libcurl's `curl_url` cannot do this, because it refuses addresses that database clients accept: a user without a host
// (`mysql://root@/?socket=…`), a list of hosts, a socket's folder as the host, and an unescaped `@` in a password.
Url Url::Parse(std::string_view text) {
  Url url;
  url.scheme = SchemeOf(text);
  text.remove_prefix(text.find("://") + 3);
  for (const std::string& whole : Split(CutAfter(text, '?').value_or(""), '&')) {
    std::string_view name = whole;
    const std::string_view value = CutAfter(name, '=').value_or("");
    if (!name.empty()) url.parameters.emplace_back(PercentDecode(name), PercentDecode(value));
  }
  url.path = PercentDecode(CutAfter(text, '/').value_or(""));
  if (const size_t at = text.rfind('@'); at != kNowhere) {
    std::string_view user = std::exchange(text, text.substr(at + 1)).substr(0, at);
    if (const std::optional<std::string_view> password = CutAfter(user, ':')) url.password = PercentDecode(*password);
    url.user = PercentDecode(user);
  }
  const size_t colon = text.rfind(':');
  if (colon != kNowhere && !text.ends_with(']'))
    url.port = std::exchange(text, text.substr(0, colon)).substr(colon + 1);
  url.host = PercentDecode(text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text);
  return url;
}

std::string Url::ToString() const {
  std::string text = scheme + "://" + PercentEncode(user) + (password ? ":" + PercentEncode(*password) : "");
  if (!user.empty() || password) text += '@';
  text += host.find(':') == kNowhere ? PercentEncode(host) : '[' + host + ']';
  if (!port.empty()) text += ':' + PercentEncode(port);
  for (const std::string& part : path.empty() ? std::vector<std::string>() : Split(path, '/'))
    text += '/' + PercentEncode(part);
  char joint = '?';
  for (const auto& [name, value] : parameters)
    text += std::exchange(joint, '&') + PercentEncode(name) + '=' + PercentEncode(value);
  return text;
}

std::string PercentDecode(std::string_view text) { return arrow::util::UriUnescape(text); }

std::string PercentEncode(std::string_view text) { return arrow::util::UriEscape(text); }

bool NamesASecret(std::string_view name) {
  const std::string lower = AsciiLower(name);
  return lower == "sig" || std::ranges::any_of(
                               std::initializer_list<std::string_view>{
                                   "pass", "pwd", "token", "secret", "credential", "key", "authorization", "header",
                                   "connection_string", "connection-string", "signature"},
                               [&](std::string_view word) { return lower.find(word) != kNowhere; });
}

// Masking does not use `curl_url`, which gives no parts of a URL that it refuses. Malformed URLs are the ones that
// error messages quote most, and their passwords must be hidden too.
std::string MaskUrl(std::string_view url) {
  if (IsOdbcLocation(url)) return MaskConnectionString(url);
  const size_t scheme_end = url.find("://");
  if (scheme_end == kNowhere) return std::string(url);
  const std::string_view scheme = url.substr(0, scheme_end + 3);
  const std::string_view rest = url.substr(scheme.size());
  const size_t end = EndOfPassword(rest);
  const std::string masked =
      end == kNowhere ? MaskParameters(rest)
                      : fmt::format("{}:***{}", rest.substr(0, rest.find(':')), MaskParameters(rest.substr(end)));
  const std::string lower = AsciiLower(scheme);
  const bool is_web = (lower.ends_with("http://") || lower.ends_with("https://")) && lower.find('+') == kNowhere;
  return std::string(scheme) + (is_web ? MaskWebAddress(masked) : masked);
}

std::string MaskUrlsIn(std::string_view text) {
  std::vector<std::string> words = Split(MaskConnectionStringsIn(text), ' ');
  for (std::string& word : words) {
    if (IsOdbcLocation(word)) continue;
    const bool has_colon = word.ends_with(':');
    word = MaskUrl(word);
    if (has_colon && !word.ends_with(':')) word += ':';
  }
  return Join(words, " ");
}

}  // namespace tieout
