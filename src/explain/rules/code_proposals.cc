// These proposals are for columns in which one value stands for another: codes, words for NULL, and other spellings.

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "advice/respelling.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"
#include "explain/rules/proposal.h"

namespace tieout {
namespace {

/// A longer table of codes is no flag that a person could review.
constexpr size_t kMostCodes = 64;
constexpr size_t kLongestCode = 100;

std::string LiteralFor(const Field& field, const std::string& text) {
  const bool is_bare = field.type.id == TypeId::kBoolean || (field.type.is_numeric() && IsDigit(text.back()));
  return is_bare ? text : StringLiteral(text);
}

/// Returns whether a value is one that people write when they have none.
bool IsPlaceholder(const std::string& text) {
  static const RE2 kPlaceholder(
      R"((?i)\\N|[^\pL\pN]*(n/?a|n\.a|null|none|nil|nan|nat|unk|unknown|undefined|missing|empty|blank|void|tbd|x+|)"
      R"(not[ _](available|applicable|known|set|given|specified)|no[ _](value|data))?[^\pL\pN]*|)"
      R"((0+|-1|-9+|999+|-32768|-?214748364[78]|-?922337203685477580[78])(\.0*|\.9+)?|)"
      R"((000[01]|1753|1800|1899|1900|2099|2999|3000|4712|5999|9999)-\d\d-\d\d.*|1970-01-01.*)");
  return RE2::FullMatch(text, kPlaceholder);
}

void ProposeNullTokens(const CellPairs& sample, Side side, Proposals& proposals) {
  std::map<std::string, size_t> counts;
  for (size_t row = 0; row < sample.size(); ++row) {
    if (sample.values()[row][Other(side)].is_null()) ++counts[sample.Text(side, row)];
  }
  Remedy nullified;
  std::vector<std::string> tokens;
  for (const auto& [token, count] : ByCount(counts)) {
    if (count < kLeastAbsorbed || 10 * count < sample.size() || token.size() > kLongestCode) break;
    // Any value may be the default that filled the NULLs, but an ordinary value that became NULL was lost.
    if (!IsPlaceholder(token) && (side == kLeft || !tokens.empty())) break;
    const std::string literal = LiteralFor(sample.field(side), token);
    tokens.push_back(literal);
    nullified = nullified.Then(Remedy::OnSide(side, fmt::format("nullif(@, {})", literal)));
    const bool is_empty = tokens.size() == 1 && token.empty();
    Proposal proposal{.cause = is_empty ? "null_vs_empty" : "null_token",
                      .words = fmt::format("the {} side has {} for NULL", NameOf(side), Join(tokens, " or ")),
                      .remedy = nullified,
                      .shows_values = !is_empty};
    proposals.push_back(proposal);
    if (tokens.size() > 1) continue;
    // These two are for a token that is also a real value, which can then no longer be told from NULL.
    proposal.loses_information = true;
    proposal.words += ", and as a value too";
    proposal.remedy = Remedy::OnSide(
        Other(side),
        fmt::format("coalesce(@, {})", LiteralFor(sample.field(Other(side)), token.empty() ? "0" : token)));
    if (is_empty) proposal.remedy = Remedy::OnBothSides(R"(nullif(@, ""))");
    proposals.push_back(std::move(proposal));
  }
}

/// Proposes a table from the values of one side to those of the other. Returns how many entries it has.
size_t ProposeCodeTable(const CellPairs& sample, Side from, Proposals& proposals) {
  std::map<std::string, std::map<std::string, size_t>> targets;
  for (size_t row = 0; row < sample.size(); ++row) {
    const Both<Value>& pair = sample.values()[row];
    if (std::ranges::none_of(pair, [](const Value& value) { return value.is_null() || value.has_items(); }))
      ++targets[sample.Text(from, row)][sample.Text(Other(from), row)];
  }
  const bool is_text = sample.field(from).type.id == TypeId::kText;
  const std::string operand = is_text ? "@" : "cast(@ AS string)";
  std::string expression = "CASE " + operand;
  std::vector<std::string> entries;
  std::set<std::string> reached;
  for (const auto& [code, counts] : targets) {
    const auto ranked = ByCount(counts);
    const auto& [target, count] = ranked[0];
    size_t all = 0;
    for (const auto& entry : ranked) all += entry.second;
    // A change that was seen once may as well be an error.
    if (count < 2 || 2 * count <= all || std::max(code.size(), target.size()) > kLongestCode) continue;
    expression += fmt::format(" WHEN {} THEN {}", StringLiteral(code), StringLiteral(target));
    entries.push_back(
        fmt::format("{} → {}", Clip(from == kLeft ? code : target, 24), Clip(from == kLeft ? target : code, 24)));
    reached.insert(target);
  }
  // A column whose values all became one was overwritten, and not recoded.
  if (entries.empty() || entries.size() > kMostCodes || (entries.size() > 1 && reached.size() == 1)) return 0;
  proposals.push_back({.cause = "recoded",
                       .words = "recoded: " + SomeOf(entries, 4),
                       .remedy = Remedy::OnSide(from, fmt::format("{} ELSE {} END", expression, operand)),
                       .loses_information = reached.size() < entries.size(),
                       .shows_values = true});
  return entries.size();
}

void ProposeRespellings(const CellPairs& sample, Side side, Proposals& proposals) {
  constexpr size_t kRowsTried = 16;
  std::set<std::string> proposed;
  for (size_t row = 0; row < std::min(sample.size(), kRowsTried); ++row) {
    std::optional<Respelling> found = FindRespelling(side, sample.Text(side, row), sample.Text(Other(side), row));
    if (!found || !proposed.insert(found->remedy.expressions[side]).second) continue;
    proposals.push_back({.cause = "recoded",
                         .words = fmt::format("the {} side {}", NameOf(side), found->words),
                         .remedy = std::move(found->remedy)});
  }
}

}  // namespace

void ProposeForCodes(const CellPairs& sample, Proposals& proposals) {
  for (const Side side : {kRight, kLeft}) ProposeNullTokens(sample, side, proposals);
  // A short table says exactly what happened. A long one is clumsier than a conversion, and misses rare values.
  Proposals tables;
  const bool is_short = ProposeCodeTable(sample, kLeft, tables) <= 2;
  ProposeCodeTable(sample, kRight, tables);
  const auto is_composite = [&](const Proposal& proposal) {
    return proposal.tier > 0 && 2 * sample.Absorbed(proposal.remedy).size() > sample.size();
  };
  if (!tables.empty() && std::ranges::any_of(proposals, is_composite)) {
    for (Proposal& table : tables) table.tier = 100;
  }
  const auto end = static_cast<ptrdiff_t>(proposals.size());
  for (const Side side : kSides) ProposeRespellings(sample, side, proposals);
  proposals.insert(is_short ? proposals.begin() + end : proposals.end(), tables.begin(), tables.end());
}

}  // namespace tieout
