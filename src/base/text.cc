#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <random>

#include "base/error.h"
#include "base/unicode.h"

namespace tieout {
namespace {

template <typename Sequence>
size_t Levenshtein(const Sequence& a, const Sequence& b) {
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), size_t{0});
  for (size_t i = 0; i < a.size(); ++i) {
    size_t diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replace = diagonal + (a[i] == b[j] ? 0 : 1);
      diagonal = costs[j + 1];
      costs[j + 1] = std::min({replace, costs[j] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = AsciiLower(c);
  return lower;
}

bool EqualsIgnoringAsciiCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return AsciiLower(x) == AsciiLower(y); });
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsAsciiSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsAsciiSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  if (text.empty()) return parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string Join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string SomeOf(std::vector<std::string> items, size_t most) {
  const size_t count = items.size();
  if (count > most) {
    items.resize(most);
    items.push_back(fmt::format("and {} more", count - most));
  }
  return Join(items);
}

std::optional<uint64_t> ParseCount(std::string_view text) {
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return count;
}

std::string WithCommas(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(count), noun, count == 1 ? "" : "s");
}

std::optional<uint64_t> ParseSize(std::string_view text) {
  double amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  if (error != std::errc()) return std::nullopt;
  const std::string unit = AsciiLower(Trim({end, text.end()}));
  if (!unit.empty() && unit != "b") {
    const size_t rank = std::string_view("kmgt").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (rank == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
    amount *= std::pow(rest == "b" ? 1000.0 : 1024.0, static_cast<double>(rank + 1));
  }
  if (std::isnan(amount) || amount < 0 || amount > 1e18) return std::nullopt;
  return static_cast<uint64_t>(amount);
}

std::string PrintSize(uint64_t bytes) {
  static constexpr std::array kUnits = {"B", "KB", "MB", "GB", "TB"};
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return fmt::format("{:.3g} {}", amount, kUnits[unit]);
}

size_t EditDistance(std::string_view a, std::string_view b) {
  if (IsAscii(a) && IsAscii(b)) return Levenshtein(a, b);
  return Levenshtein(CodePoints(a), CodePoints(b));
}

size_t EditDistanceOfBytes(std::string_view a, std::string_view b) { return Levenshtein(a, b); }

std::string Suggest(std::string_view typed, std::span<const std::string> choices) {
  const std::string lower = AsciiLower(typed);
  const std::string* nearest = nullptr;
  size_t least = std::max<size_t>(2, typed.size() / 3) + 1;
  for (const std::string& choice : choices) {
    const size_t distance = EditDistance(lower, AsciiLower(choice));
    if (distance < least && distance < std::max(choice.size(), typed.size())) {
      least = distance;
      nearest = &choice;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean \"{}\"?", *nearest);
  constexpr size_t kListed = 20;
  const size_t listed = std::min(choices.size(), kListed);
  return fmt::format("choose from {}{}", Join(choices.first(listed)), listed < choices.size() ? ", …" : "");
}

size_t Choose(const Message& option, const std::string& word, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) {
    const std::string hint = Suggest(word, choices);
    Fail("{}: \"{}\" is none of {}{}", option, word, Join(choices), hint.ends_with('?') ? "; " + hint : "");
  }
  return static_cast<size_t>(found - choices.begin());
}

uint64_t ParseNumber(const Message& option, const std::string& text, uint64_t least, uint64_t most) {
  const std::optional<uint64_t> number = ParseCount(text);
  if (!number || *number < least || *number > most)
    Fail("{} {}: give a whole number from {} to {}", option, text, least, WithCommas(most));
  return *number;
}

std::string ReplaceAll(std::string_view text, char from, std::string_view to) {
  std::string replaced;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + 1))
    replaced.append(text.substr(0, at)).append(to);
  replaced += text;
  return replaced;
}

std::string InQuotes(std::string_view text, char quote) {
  std::string quoted;
  quoted.reserve(text.size() + 2);
  quoted += quote;
  quoted += text.find(quote) == std::string_view::npos
                ? text
                : std::string_view(ReplaceAll(text, quote, std::string(2, quote)));
  quoted += quote;
  return quoted;
}

std::string RandomToken() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace tieout
