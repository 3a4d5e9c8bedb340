#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <string>

#include "base/unicode.h"
#include "expr/function_table.h"
#include "expr/functions/characters.h"
#include "expr/functions/growth.h"

namespace tieout::expr {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// Throws if a result would be too long, because a batch holds thousands of results at once.
void RefuseHuge(int64_t copies, size_t bytes) {
  constexpr int64_t kMostBytes = 1 << 20;
  if (copies * static_cast<int64_t>(bytes) > kMostBytes) Reject("the result would be longer than 1 MiB");
}

/// `start` counts from 1, or back from the end if it is negative. Any part of the range outside the text is dropped.
std::string_view Substring(std::string_view text, int64_t start, int64_t length) {
  const int64_t first = start < 0 ? CountCharacters(text) + start : std::max<int64_t>(start - 1, 0);
  text.remove_prefix(BytesIn(text, first));
  return text.substr(0, BytesIn(text, length + std::min<int64_t>(first, 0)));
}

int64_t Locate(std::string_view part, std::string_view text, int64_t start) {
  if (start < 1 || part.empty()) return static_cast<int64_t>(start >= 1);
  const size_t at = text.find(part, BytesIn(text, start - 1));
  return at == kNowhere ? 0 : CountCharacters(text.substr(0, at)) + 1;
}

/// `upper(previous)` says whether the character after `previous` becomes a capital.
std::string ChangeCase(std::string_view text, const auto& upper) {
  std::string changed;
  for (char32_t previous = ' '; !text.empty();) {
    const char32_t c = TakeCodePoint(text);
    const bool to_upper = upper(std::exchange(previous, c));
    if (c < 0x80) {
      changed +=
          static_cast<char>(to_upper ? (c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c) : AsciiLower(static_cast<char>(c)));
    } else if (c == U'ß' && to_upper) {
      changed += "SS";
    } else {
      const auto code = static_cast<int32_t>(c);
      AppendCodePoint(changed, c >= kStrayByte
                                   ? c
                                   : static_cast<char32_t>(to_upper ? utf8proc_toupper(code) : utf8proc_tolower(code)));
    }
  }
  return changed;
}

std::string_view Strip(std::string_view text, std::string_view characters, bool front, bool back) {
  while (front && !text.empty() && characters.find(text.substr(0, BytesIn(text, 1))) != kNowhere) {
    text.remove_prefix(BytesIn(text, 1));
  }
  while (back && !text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && !BeginsCharacter(text[last])) --last;
    if (characters.find(text.substr(last)) == kNowhere) break;
    text = text.substr(0, last);
  }
  return text;
}

/// Defines a trim function. If it is called with two arguments, the characters to remove come first.
Function Trimming(std::string_view name, bool front, bool back) {
  const auto kernel = [=](Arguments a) {
    return Strip(a[a.size() - 1].text(), a.size() == 2 ? a[0].text() : " ", front, back);
  };
  return Plain(name, {kText, kText}, kText, kernel, 1);
}

Function Padding(std::string_view name, bool front) {
  const auto kernel = [front](Arguments a) {
    const std::string text(Substring(a[0].text(), 1, a[1].whole()));
    const std::string_view pad = a.size() == 3 ? a[2].text() : " ";
    const int64_t missing = a[1].whole() - CountCharacters(text);
    RefuseHuge(missing, 1);
    std::string padding;
    for (int64_t left = missing; left > 0 && CountCharacters(pad) > 0; left -= CountCharacters(pad)) {
      RefuseGrowth(padding += Substring(pad, 1, left), {});
    }
    return front ? padding + text : text + padding;
  };
  return Plain(name, {kText, kInt, kText}, kText, kernel, 1);
}

std::vector<std::string_view> Parts(std::string_view text, std::string_view delimiter) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; !delimiter.empty() && (at = text.find(delimiter)) != kNowhere;
       text.remove_prefix(at + delimiter.size())) {
    parts.push_back(text.substr(0, at));
  }
  parts.push_back(text);
  return parts;
}

Scalar Replace(Arguments a) {
  const std::vector<std::string_view> parts = Parts(a[0].text(), a[1].text());
  std::string replaced(parts[0]);
  for (size_t i = 1; i < parts.size(); ++i) {
    replaced.append(a.size() == 3 ? a[2].text() : "").append(parts[i]);
    RefuseGrowth(replaced, a[0].text());
  }
  return replaced;
}

Scalar SplitPart(Arguments a) {
  const std::vector<std::string_view> parts = Parts(a[0].text(), a[1].text());
  const int64_t place = a[2].whole();
  if (place == 0) Reject("parts count from 1, or back from -1");
  if (std::abs(place) > std::ssize(parts)) return std::string();
  return parts[static_cast<size_t>(place > 0 ? place - 1 : std::ssize(parts) + place)];
}

Scalar SubstringIndex(Arguments a) {
  const std::string_view text = a[0].text();
  const std::string_view delimiter = a[1].text();
  const int64_t count = a[2].whole();
  if (count == 0 || delimiter.empty()) return std::string();
  size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (int64_t found = 1; found < std::abs(count) && at != kNowhere; ++found) {
    at = count > 0 ? text.find(delimiter, at + 1) : (at == 0 ? kNowhere : text.rfind(delimiter, at - 1));
  }
  if (at == kNowhere) return text;
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

Scalar Translate(Arguments a) {
  const std::u32string from = CodePoints(a[1].text());
  const std::u32string to = CodePoints(a[2].text());
  std::string translated;
  for (const char32_t c : CodePoints(a[0].text())) {
    const size_t at = from.find(c);
    if (at == kNowhere || at < to.size()) AppendCodePoint(translated, at == kNowhere ? c : to[at]);
  }
  return translated;
}

Scalar Reverse(Arguments a) {
  const std::u32string characters = CodePoints(a[0].text());
  std::string reversed;
  std::for_each(characters.rbegin(), characters.rend(), [&](char32_t c) { AppendCodePoint(reversed, c); });
  return reversed;
}

Scalar Repeat(Arguments a) {
  RefuseHuge(a[1].whole(), a[0].text().size());
  std::string repeated;
  for (int64_t i = 0; i < a[1].whole() && !a[0].text().empty(); ++i) repeated += a[0].text();
  return repeated;
}

Scalar Levenshtein(Arguments a) {
  const auto distance = static_cast<int64_t>(EditDistance(a[0].text(), a[1].text()));
  return a.size() == 3 && distance > a[2].whole() ? -1 : distance;
}

Scalar FirstCodePoint(Arguments a) {
  std::string_view text = a[0].text();
  return text.empty() ? 0 : TakeCodePoint(text);
}

Scalar CharacterOf(Arguments a) {
  std::string text;
  if (a[0].whole() >= 0) AppendCodePoint(text, static_cast<char32_t>(a[0].whole() % 256));
  return text;
}

NodePtr BindLength(Call& call) {
  if (call.type(0).id == TypeId::kBytes) return call.Invoke("octet_length", {call[0]});
  call.Want(0, kText);
  return call.Apply(kInt, [](Arguments a) { return CountCharacters(a[0].text()); });
}

NodePtr BindLocate(Call& call) {
  if (call.size() == 2) return call.Invoke("instr", {call[1], call[0]});
  for (const size_t index : {0, 1, 2}) call.Want(index, index < 2 ? kText : kInt);
  const NodePtr found = call.Apply(kInt, [](Arguments a) { return Locate(a[0].text(), a[1].text(), a[2].whole()); });
  // A NULL start finds nothing, rather than giving NULL.
  return call.Invoke("nvl2", {call[2], found, call.Literal(kInt, 0)});
}

NodePtr BindConcat(Call& call) {
  call.WantAll(kText);
  return call.Apply(kText, [](Arguments a) {
    std::string joined;
    for (size_t i = 0; i < a.size(); ++i) joined += a[i].text();
    return joined;
  });
}

NodePtr BindConcatWithSeparator(Call& call) {
  call.WantAll(kText);
  const auto kernel = [](Arguments a) {
    std::vector<std::string> parts;
    for (size_t i = 1; i < a.size(); ++i) {
      if (!a[i].is_null()) parts.emplace_back(a[i].text());
    }
    return a[0].is_null() ? Scalar() : Scalar(Join(parts, a[0].text()));
  };
  return call.Apply(kText, kernel, Nulls::kPassToKernel);
}

}  // namespace

Functions TextFunctions() {
  return {
      {"length,len,char_length,character_length", 1, 1, BindLength},
      {"||,concat", 0, Function::kAny, BindConcat},
      {"concat_ws", 1, Function::kAny, BindConcatWithSeparator},
      Plain("octet_length", {kText}, kInt, [](Arguments a) { return a[0].text().size(); }),
      Plain("upper,ucase", {kText}, kText,
            [](Arguments a) { return ChangeCase(a[0].text(), [](char32_t) { return true; }); }),
      Plain("lower,lcase", {kText}, kText,
            [](Arguments a) { return ChangeCase(a[0].text(), [](char32_t) { return false; }); }),
      Plain("initcap", {kText}, kText,
            [](Arguments a) { return ChangeCase(a[0].text(), [](char32_t previous) { return previous == ' '; }); }),
      Trimming("trim", true, true),
      Trimming("ltrim", true, false),
      Trimming("rtrim", false, true),
      Plain(
          "btrim", {kText, kText}, kText,
          [](Arguments a) { return Strip(a[0].text(), a.size() == 2 ? a[1].text() : " ", true, true); }, 1),
      Padding("lpad", true),
      Padding("rpad", false),
      Plain(
          "substring,substr", {kText, kInt, kInt}, kText,
          [](Arguments a) { return Substring(a[0].text(), a[1].whole(), a.size() == 3 ? a[2].whole() : INT32_MAX); },
          1),
      Plain("left", {kText, kInt}, kText, [](Arguments a) { return Substring(a[0].text(), 1, a[1].whole()); }),
      Plain("right", {kText, kInt}, kText,
            [](Arguments a) { return Substring(a[0].text(), -a[1].whole(), a[1].whole()); }),
      Plain("instr", {kText, kText}, kInt, [](Arguments a) { return Locate(a[1].text(), a[0].text(), 1); }),
      {"locate,position", 2, 3, BindLocate},
      Plain("contains", {kText, kText}, kBoolean,
            [](Arguments a) { return a[0].text().find(a[1].text()) != kNowhere; }),
      Plain("startswith", {kText, kText}, kBoolean, [](Arguments a) { return a[0].text().starts_with(a[1].text()); }),
      Plain("endswith", {kText, kText}, kBoolean, [](Arguments a) { return a[0].text().ends_with(a[1].text()); }),
      Plain("replace", {kText, kText, kText}, kText, Replace, 1),
      Plain("translate", {kText, kText, kText}, kText, Translate),
      Plain("split_part", {kText, kText, kInt}, kText, SplitPart),
      Plain("substring_index", {kText, kText, kInt}, kText, SubstringIndex),
      Plain("reverse", {kText}, kText, Reverse),
      Plain("repeat", {kText, kInt}, kText, Repeat),
      Plain("levenshtein", {kText, kText, kInt}, kInt, Levenshtein, 1),
      Plain("ascii", {kText}, kInt, FirstCodePoint),
      Plain("chr,char", {kBigint}, kText, CharacterOf),
  };
}

}  // namespace tieout::expr
