#include "base/connection_string.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

constexpr std::string_view kPrefix = "odbc:";
constexpr std::string_view kMask = "***";
constexpr std::string_view kUseBraces = "put the value in braces, as in {a;b#c}, and write } as }}";

bool StartsWithWord(std::string_view text, std::string_view word) {
  return EqualsIgnoringAsciiCase(text.substr(0, word.size()), word);
}

size_t NextOf(std::string_view text, std::string_view marks, size_t from) {
  return std::min(text.find_first_of(marks, from), text.size());
}

/// Returns the place after the brace that closes the one at `open`, or `npos`.
size_t EndOfBraces(std::string_view text, size_t open) {
  size_t at = text.find('}', open);
  while (at != std::string_view::npos && text.substr(at).starts_with("}}")) at = text.find('}', at + 2);
  return at == std::string_view::npos ? std::string_view::npos : at + 1;
}

/// A password may also hide in another value: in libpq's options, in a URL, or in Oracle's `user/password@service`.
bool HoldsASecret(std::string_view name, std::string_view value) {
  const std::string lower = AsciiLower(value);
  const bool has_slash = value.find('/') != std::string_view::npos;
  return NamesASecret(name) || EqualsIgnoringAsciiCase(name, "AuthenticationParameter") ||
         lower.find("password=") != std::string_view::npos || lower.find("pwd=") != std::string_view::npos ||
         (has_slash && (value.find('@') != std::string_view::npos || EqualsIgnoringAsciiCase(name, "uid")));
}

/// Returns whether the text after the `;` or `#` at `mark` looks like more of a value that lacks its braces.
bool ContinuesAValue(std::string_view text, size_t mark) {
  if (mark == text.size()) return false;
  if (text[mark] == '#') return NextOf(text, ";#", mark + 1) < NextOf(text, " \t\n\"(", mark + 1);
  const size_t end = NextOf(text, ";#=", mark + 1);
  return !text.substr(end).starts_with('=') && !Trim(text.substr(mark + 1, end - mark - 1)).empty();
}

/// Locates one `name=value` in a text.
struct Span {
  std::string_view name;
  size_t value = 0;
  /// This is the place of the `;` or `#` that follows, or the end of the text.
  size_t end = 0;
  bool has_value = false;
  bool is_secret = false;
  bool is_broken = false;
};

Span SpanAt(std::string_view text, size_t start) {
  const size_t equals = NextOf(text, ";#=", start);
  Span span{.name = Trim(text.substr(start, equals - start)), .value = equals, .end = equals};
  if (!text.substr(equals).starts_with('=')) return span;
  span.has_value = true;
  span.value = std::min(text.find_first_not_of(' ', equals + 1), text.size());
  const bool has_braces = text.substr(span.value).starts_with('{');
  const size_t closed = has_braces ? EndOfBraces(text, span.value) : span.value;
  span.end = NextOf(text, ";#", closed);
  span.is_broken =
      closed == std::string_view::npos || (has_braces && !Trim(text.substr(closed, span.end - closed)).empty());
  // In a message, the last value runs on into the reason, which must not be taken for a secret.
  const std::string_view value = text.substr(span.value, span.end - span.value);
  span.is_secret = HoldsASecret(span.name, value.substr(0, value.find(": ", closed - span.value)));
  while (span.is_secret && (!has_braces || span.is_broken) && ContinuesAValue(text, span.end)) {
    span.end = NextOf(text, ";#", span.end + 1);
    span.is_broken = true;
  }
  return span;
}

std::string WithoutBraces(std::string_view written) {
  written = Trim(written);
  if (!written.starts_with('{') || !written.ends_with('}')) return std::string(written);
  std::string value;
  for (size_t at = 1; at + 1 < written.size(); at += written[at] == '}' ? 2 : 1) value += written[at];
  return value;
}

std::string AddressOf(const std::vector<ConnectionString::Attribute>& attributes) {
  std::vector<std::string> parts;
  for (const auto& [name, value, is_secret] : attributes) {
    // Some drivers know no braces, so a value gets them only if it needs them.
    const bool needs_braces = value.find_first_of(";#{}") != std::string_view::npos || Trim(value) != value;
    parts.push_back(name + '=' + (needs_braces ? '{' + ReplaceAll(value, '}', "}}") + '}' : value));
  }
  return std::string(kPrefix) + Join(parts, ";");
}

/// Masks the attributes from `start` up to the table. In a message, nothing marks their end, so a secret takes the
/// words after it along, unless it is masked already.
std::string MaskFrom(std::string text, size_t start, bool is_message) {
  while (true) {
    Span span = SpanAt(text, start);
    const std::string_view value = std::string_view(text).substr(span.value);
    if (is_message && value.starts_with(kMask) && NextOf(value, ":, ')\"", 0) == kMask.size()) return text;
    if (span.is_secret) {
      text.replace(span.value, span.end - span.value, kMask);
      span.end = span.value + kMask.size();
    }
    if (span.end == text.size() || text[span.end] == '#') return text;
    start = span.end + 1;
  }
}

}  // namespace

bool IsOdbcLocation(std::string_view text) { return StartsWithWord(text, kPrefix) && !StartsWithWord(text, "odbc://"); }

ConnectionString ConnectionString::Parse(std::string_view location) {
  ConnectionString parsed;
  size_t end = kPrefix.size() - 1;
  do {
    const Span span = SpanAt(location, end + 1);
    end = span.end;
    if (span.has_value) {
      parsed.attributes.push_back(
          {std::string(span.name), WithoutBraces(location.substr(span.value, end - span.value)), span.is_secret});
    }
    if (span.is_broken) {
      parsed.fault = fmt::format("it is not clear where {} ends; {}", span.name, kUseBraces);
    } else if (!span.has_value && !span.name.empty()) {
      parsed.fault = "a part has no =; write NAME=VALUE;NAME=VALUE, as in odbc:DSN=name#table";
    }
  } while (end < location.size() && location[end] == ';');
  parsed.address = location.substr(0, end);
  parsed.table = location.substr(std::min(end + 1, location.size()));
  return parsed;
}

void ConnectionString::Set(const std::string& name, const std::string& value) {
  std::erase_if(attributes, [&](const Attribute& other) { return EqualsIgnoringAsciiCase(other.name, name); });
  attributes.push_back({name, value, HoldsASecret(name, value)});
  address = AddressOf(attributes);
}

std::vector<ConnectionString::Attribute> ConnectionString::TakeSecrets() {
  std::vector<Attribute> secrets;
  std::erase_if(attributes, [&](const Attribute& attribute) {
    if (attribute.is_secret) secrets.push_back(attribute);
    return attribute.is_secret;
  });
  address = AddressOf(attributes);
  return secrets;
}

std::string MaskConnectionString(std::string_view location) {
  return MaskFrom(std::string(location), kPrefix.size(), /*is_message=*/false);
}

std::string MaskConnectionStringsIn(std::string_view text) {
  std::string masked(text);
  for (size_t at = 0; at < masked.size(); ++at) {
    if (at > 0 && IsWordCharacter(masked[at - 1])) continue;
    const std::string_view rest = std::string_view(masked).substr(at);
    // A connection string that lacks its prefix is taken for a file's name, and an error then quotes it.
    const bool is_bare = (at == 0 || masked[at - 1] == ' ' || masked[at - 1] == '"') &&
                         (StartsWithWord(rest, "dsn=") || StartsWithWord(rest, "driver="));
    if (is_bare || IsOdbcLocation(rest))
      masked = MaskFrom(std::move(masked), at + (is_bare ? 0 : kPrefix.size()), /*is_message=*/true);
  }
  return masked;
}

}  // namespace tieout
