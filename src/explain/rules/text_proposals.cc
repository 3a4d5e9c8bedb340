#include <fmt/format.h>

#include <set>

#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"
#include "explain/evidence/nearest_rows.h"
#include "explain/rules/proposal.h"

namespace tieout {
namespace {

void ProposeRelaxations(const CellPairs& sample, Proposals& proposals) {
  if (!std::ranges::any_of(kSides, [&](Side side) { return sample.field(side).type.width == 0; })) return;
  const Remedy whitespace{.relaxations = {"ignore-whitespace"_option}};
  const Remedy letter_case{.relaxations = {"ignore-case"_option}};
  for (const Cause cause : {Cause::kWhitespace, Cause::kCase, Cause::kUnicodeForm}) {
    if (sample.CountOf(cause) > 0) proposals.push_back(ProposeHint(sample, cause, cause == Cause::kCase));
  }
  proposals.push_back(Propose(Cause::kCase, "letter case and white space differ", letter_case.Then(whitespace), true));
  proposals.back().tier = 1;
}

void ProposeEncodings(const CellPairs& sample, Proposals& proposals) {
  if (sample.CountOf(Cause::kEncoding) == 0) return;
  for (const Side side : {kRight, kLeft}) {
    const auto add = [&](std::string_view words, const char* expression) {
      proposals.push_back(Propose(Cause::kEncoding, fmt::format("the {} side {}", NameOf(side), words),
                                  Remedy::OnSide(side, expression), false));
    };
    add("is UTF-8 that was read as a code page (é became Ã©)",
        R"(coalesce(try_decode(try_encode(@, "windows-1252"), "UTF-8"), @))");
    add("has bytes of Windows-1252 among its UTF-8",
        R"(coalesce(try_decode(encode(@, "UTF-8"), "UTF-8"), decode(encode(@, "UTF-8"), "windows-1252")))");
  }
}

void ProposeCuts(const CellPairs& sample, Proposals& proposals) {
  for (const Side longer : kSides) {
    std::map<size_t, size_t> lengths;
    std::set<std::string_view> heads;
    std::set<std::string_view> tails;
    for (const Both<Value>& pair : sample.values()) {
      const std::string_view whole = pair[longer].bytes();
      const std::string_view cut = pair[Other(longer)].bytes();
      if (pair[longer].kind() != Value::Kind::kText || cut.empty() || !whole.starts_with(cut)) continue;
      ++lengths[CodePoints(cut).size()];
      heads.insert(cut);
      tails.insert(whole.substr(cut.size()));
    }
    // If every tail is the same, it was added to one side rather than cut from the other. If all that is left is
    // the same, the column was overwritten.
    if (tails.size() < 2 || heads.size() < 2) continue;
    const size_t length = ByCount(lengths)[0].first;
    const Remedy cut = Remedy::OnSide(longer, fmt::format("left(@, {})", length));
    const std::string words = "cut off after " + Counted(length, "character");
    proposals.push_back(Propose(Cause::kTruncation, words, cut, true));
    proposals.push_back(Propose(Cause::kTruncation, words + ", and trimmed",
                                Remedy::OnSide(longer, fmt::format("rtrim(left(@, {}))", length)), true));
  }
}

}  // namespace

void ProposeForText(const CellPairs& sample, Proposals& proposals) {
  ProposeRelaxations(sample, proposals);
  ProposeEncodings(sample, proposals);
  if (sample.CountOf(Cause::kLeadingZeros) > 0) {
    const Proposal both = ProposeHint(sample, Cause::kLeadingZeros, true);
    for (const Side side : kSides) {
      proposals.push_back(both);
      proposals.back().remedy.expressions[Other(side)].clear();
    }
    proposals.push_back(both);
  }
  ProposeCuts(sample, proposals);
  if (sample.CountOf(Cause::kType) > 0) {
    proposals.push_back(ProposeHint(sample, Cause::kType, false));
    proposals.back().remedy = Remedy::OnBothSides("cast(@ AS string)");
  }
}

void ProposeForPrefixes(const CellPairs& sample, Proposals& proposals) {
  Both<std::string> prefixes;
  for (const Side side : kSides) {
    std::vector<std::string> texts;
    for (const Both<Value>& pair : sample.values()) {
      if (pair[side].kind() == Value::Kind::kText) texts.emplace_back(pair[side].bytes());
    }
    prefixes[side] = CommonPrefix(std::move(texts));
  }
  if (prefixes[kLeft].empty() && prefixes[kRight].empty()) return;
  for (const bool with_zeros : {false, true}) {
    Proposal proposal{.cause = "key_spelling", .words = {}, .remedy = {}, .shows_values = true, .tier = 2};
    std::vector<std::string> parts;
    for (const Side side : kSides) {
      if (prefixes[side].empty() && (!with_zeros || sample.field(side).type.id != TypeId::kText)) continue;
      std::string pattern = "^";
      for (const char c : prefixes[side])
        pattern +=
            std::string_view(R"(\.^$|?*+()[]{})").find(c) != std::string::npos ? std::string{'\\', c} : std::string{c};
      proposal.remedy.expressions[side] =
          fmt::format(R"(regexp_replace(@, {}, "{}"))", StringLiteral(pattern + (with_zeros ? "0*(.)" : "")),
                      with_zeros ? "$1" : "");
      if (!prefixes[side].empty())
        parts.push_back(fmt::format("the {} side has the prefix \"{}\"", NameOf(side), prefixes[side]));
    }
    proposal.words = Join(parts, ", and ") + (with_zeros ? "; leading zeros differ too" : "");
    proposals.push_back(proposal);
    proposal.words += "; letter case differs too";
    proposal.remedy.relaxations = {"ignore-case"_option};
    proposals.push_back(std::move(proposal));
  }
}

}  // namespace tieout
