#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "base/text.h"
#include "expr/function_table.h"
#include "expr/functions/characters.h"
#include "expr/functions/growth.h"
#include "values/nested.h"

namespace tieout::expr {
namespace {

class LikePattern {
 public:
  LikePattern(std::string_view pattern, std::string_view escape) {
    for (std::string_view rest = pattern; !rest.empty(); rest.remove_prefix(1)) {
      if (rest.starts_with(escape)) {
        rest.remove_prefix(escape.size());
        if (!rest.starts_with('%') && !rest.starts_with('_') && !rest.starts_with(escape)) {
          RejectValue(std::string(pattern), "is no pattern: its escape character may come only before %, _ or itself");
        }
      } else if (rest[0] == '%' || rest[0] == '_') {
        steps_.push_back(rest[0] == '%' ? kAnyText : kAnyCharacter);
        continue;
      }
      steps_.push_back(static_cast<unsigned char>(rest[0]));
    }
  }

  bool Matches(std::string_view text) const {
    // On a mismatch it is enough to backtrack to the latest %, since it can match whatever an earlier one could.
    std::optional<std::pair<size_t, std::string_view>> retry;
    size_t step = 0;
    while (!text.empty()) {
      const int wanted = step < steps_.size() ? steps_[step++] : kEnd;
      if (wanted == kAnyText) {
        if (step == steps_.size()) return true;
        retry = {step, text};
      } else if (wanted == kAnyCharacter || wanted == static_cast<unsigned char>(text[0])) {
        text.remove_prefix(wanted == kAnyCharacter ? BytesIn(text, 1) : 1);
      } else if (retry) {
        retry->second.remove_prefix(BytesIn(retry->second, 1));
        std::tie(step, text) = *retry;
      } else {
        return false;
      }
    }
    return std::all_of(steps_.begin() + static_cast<ptrdiff_t>(step), steps_.end(),
                       [](int left) { return left == kAnyText; });
  }

 private:
  static constexpr int kAnyText = -1;
  static constexpr int kAnyCharacter = -2;
  static constexpr int kEnd = -3;

  /// Each step is a literal byte or a wildcard.
  std::vector<int> steps_;
};

/// The second argument is a pattern, which is compiled once if it is constant and else for each row.
NodePtr ApplyPattern(Call& call, const Type& result, const auto& compile, const auto& kernel) {
  const Scalar* constant = call[1]->constant();
  if (constant == nullptr || constant->is_null()) {
    return call.Apply(result, [=](Arguments arguments) { return kernel(*compile(arguments[1].text()), arguments); });
  }
  try {
    return call.Apply(result, [kernel, pattern = compile(constant->text())](Arguments arguments) {
      return kernel(*pattern, arguments);
    });
  } catch (Fault& fault) {
    fault.offset = call[1]->offset();
    throw;
  }
}

NodePtr BindLike(Call& call) {
  call.WantAll(kText);
  const std::string escape = call.size() == 3 ? call.ConstantText(2) : "\\";
  if (CountCharacters(escape) != 1) FailAt(call[2]->offset(), "the escape is one character");
  return ApplyPattern(
      call, kBoolean, [escape](std::string_view pattern) { return std::make_shared<LikePattern>(pattern, escape); },
      [](const LikePattern& pattern, Arguments arguments) { return pattern.Matches(arguments[0].text()); });
}

NodePtr BindLikeInAnyCase(Call& call) {
  for (const size_t index : {0, 1}) call[index] = call.Invoke("lower", {call[index]});
  return BindLike(call);
}

/// Defines a quantified match, such as `text LIKE ANY (patterns)`.
Function Quantified(std::string_view name, std::string_view test, std::string_view junction) {
  return {name, 2, Function::kAny, [=](Call& call) {
            Nodes tests;
            for (size_t index = 1; index < call.size(); ++index)
              tests.push_back(call.Invoke(test, {call[0], call[index]}));
            return call.Invoke(junction, std::move(tests));
          }};
}

std::shared_ptr<const RE2> CompileRegex(std::string_view pattern) {
  auto regex = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!regex->ok()) {
    // RE2's message quotes the pattern after a colon. That part is dropped, since the pattern may be masked.
    RejectValue(std::string(pattern),
                fmt::format("is no regular expression that RE2 reads ({}); it has no lookaround or backreferences",
                            regex->error().substr(0, regex->error().find(':'))));
  }
  return regex;
}

using Groups = std::vector<std::string_view>;

/// Calls `visit(groups)` for each match in turn, until it returns false.
void ForEachMatch(const RE2& regex, std::string_view text, const auto& visit) {
  Groups groups(static_cast<size_t>(regex.NumberOfCapturingGroups()) + 1);
  for (size_t at = 0;
       regex.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()));) {
    at = static_cast<size_t>(groups[0].data() - text.data()) + groups[0].size();
    if (!visit(groups) || (groups[0].empty() && at == text.size())) return;
    if (groups[0].empty()) at += BytesIn(text.substr(at), 1);
  }
}

std::string_view GroupAt(const Groups& groups, int64_t index) {
  if (index < 0 || index >= std::ssize(groups)) Reject("the pattern has no such group; group 0 is the whole match");
  return groups[static_cast<size_t>(index)];
}

Scalar FirstMatch(const RE2& regex, std::string_view text, int64_t group, Scalar otherwise) {
  ForEachMatch(regex, text, [&](const Groups& groups) {
    otherwise = GroupAt(groups, group);
    return false;
  });
  return otherwise;
}

/// Expands a replacement as Java does: `$1` is a group, and a backslash escapes the next character.
void AppendReplacement(std::string& to, std::string_view text, std::string_view replacement, const Groups& groups) {
  for (size_t at = 0; at < replacement.size(); RefuseGrowth(to, text)) {
    const char c = replacement[at++];
    if (c != '\\' && c != '$') {
      to += c;
    } else if (at == replacement.size() || (c == '$' && !IsDigit(replacement[at]))) {
      Reject("in a replacement, $ comes before a group's number and \\ before a character to keep");
    } else if (c == '\\') {
      to += replacement[at++];
    } else {
      int64_t group = replacement[at++] - '0';
      while (at < replacement.size() && IsDigit(replacement[at]) &&
             group * 10 + replacement[at] - '0' < std::ssize(groups)) {
        group = group * 10 + replacement[at++] - '0';
      }
      to += GroupAt(groups, group);
    }
  }
}

Scalar ReplaceMatches(const RE2& regex, Arguments arguments) {
  const std::string_view text = arguments[0].text();
  const char* copied = text.data();
  std::string replaced;
  ForEachMatch(regex, text, [&](const Groups& groups) {
    replaced.append(copied, groups[0].data());
    AppendReplacement(replaced, text, arguments[2].text(), groups);
    copied = groups[0].data() + groups[0].size();
    return true;
  });
  return replaced.append(copied, text.data() + text.size());
}

Scalar CountMatches(const RE2& regex, Arguments arguments) {
  int64_t count = 0;
  ForEachMatch(regex, arguments[0].text(), [&](const Groups& /*groups*/) { return ++count > 0; });
  return count;
}

Scalar SplitAtMatches(const RE2& regex, Arguments arguments) {
  const std::string_view text = arguments[0].text();
  const char* begin = text.data();
  const char* end = begin + text.size();
  int64_t left = arguments.size() == 3 && arguments[2].whole() > 0 ? arguments[2].whole() : INT64_MAX;
  std::string list;
  ForEachMatch(regex, text, [&](const Groups& groups) {
    const char* at = groups[0].data();
    if (groups[0].empty() && (at == text.data() || (at == end && regex.pattern().empty()))) return true;
    if (--left == 0) return false;
    AppendChild(list, kText, std::string_view(begin, at));
    begin = at + groups[0].size();
    return true;
  });
  AppendChild(list, kText, std::string_view(begin, end));
  return list;
}

Function Regex(std::string_view names, const std::vector<Type>& more_parameters, size_t optional, const Type& result,
               Scalar (*kernel)(const RE2&, Arguments)) {
  const size_t count = 2 + more_parameters.size();
  return {names, count - optional, count, [=](Call& call) {
            for (size_t index = 0; index < call.size(); ++index)
              call.Want(index, index < 2 ? kText : more_parameters[index - 2]);
            return ApplyPattern(call, result, &CompileRegex, kernel);
          }};
}

}  // namespace

Functions PatternFunctions() {
  return {
      {"like", 2, 3, BindLike},
      {"ilike", 2, 3, BindLikeInAnyCase},
      Quantified("like any", "like", "or"),
      Quantified("like all", "like", "and"),
      Quantified("ilike any", "ilike", "or"),
      Quantified("ilike all", "ilike", "and"),
      Regex("rlike,regexp,regexp_like", {}, 0, kBoolean,
            [](const RE2& regex, Arguments a) -> Scalar { return RE2::PartialMatch(a[0].text(), regex); }),
      Regex("regexp_extract", {kInt}, 1, kText,
            [](const RE2& regex, Arguments a) {
              return FirstMatch(regex, a[0].text(), a.size() == 3 ? a[2].whole() : 1, std::string());
            }),
      Regex("regexp_substr", {}, 0, kText,
            [](const RE2& regex, Arguments a) {
              const Scalar match = FirstMatch(regex, a[0].text(), 0, std::string());
              return match.text().empty() ? Scalar() : match;
            }),
      Regex("regexp_replace", {kText}, 0, kText, ReplaceMatches),
      Regex("regexp_count", {}, 0, kInt, CountMatches),
      Regex("split", {kInt}, 1, Type::Nested(TypeId::kList, {{.name = "item", .type = kText}}), SplitAtMatches),
  };
}

}  // namespace tieout::expr
