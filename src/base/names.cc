#include "base/names.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/unicode.h"

namespace tieout {

std::string LooseName(std::string_view name) {
  std::string loose = FoldCase(name);
  std::erase_if(loose, [](char c) { return c == '_' || c == '-' || c == '.' || IsAsciiSpace(c); });
  return loose;
}

std::vector<Both<std::string>> PairNames(const Both<std::vector<std::string>>& names, bool loosely) {
  std::vector<Both<std::string>> pairs;
  for (const Side side : kSides) {
    for (const std::string& name : names[side]) pairs.emplace_back()[side] = name;
  }
  using Spelling = std::string (*)(std::string_view);
  std::vector<Spelling> spellings = {[](std::string_view name) { return std::string(name); }, FoldCase};
  if (loosely) spellings.push_back(LooseName);
  for (const Spelling spell : spellings) {
    std::map<std::string, Both<std::vector<size_t>>> alike;
    for (size_t i = 0; i < pairs.size(); ++i) {
      const Side side = pairs[i][kLeft].empty() ? kRight : kLeft;
      if (pairs[i][Other(side)].empty()) alike[spell(pairs[i][side])][side].push_back(i);
    }
    for (const auto& [spelled, places] : alike) {
      if (places[kLeft].size() == 1 && places[kRight].size() == 1)
        pairs[places[kLeft][0]][kRight].swap(pairs[places[kRight][0]][kRight]);
    }
    std::erase(pairs, Both<std::string>());
  }
  return pairs;
}

bool FitsPattern(std::string_view pattern, std::string_view name) {
  // A bracket is a part of the name.
  return fnmatch(ReplaceAll(FoldCase(pattern), '[', "[[]").c_str(), FoldCase(name).c_str(), FNM_NOESCAPE) == 0;
}

bool FitsAnyPattern(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return FitsPattern(pattern, name); });
}

}  // namespace tieout
