#include "values/written_numbers.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"

namespace tieout {
namespace {

/// The last three are the no-break space, its narrow form, and the typographer's apostrophe.
constexpr std::array<std::string_view, 7> kThousandsSeparators = {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};

bool Take(std::string_view& text, std::string_view prefix) {
  const bool is_there = !prefix.empty() && text.starts_with(prefix);
  text.remove_prefix(is_there ? prefix.size() : 0);
  return is_there;
}

std::string_view TakeDigits(std::string_view& text) {
  const auto size = static_cast<size_t>(std::ranges::find_if_not(text, IsDigit) - text.begin());
  return std::exchange(text, text.substr(size)).substr(0, size);
}

bool TakeOtherMinus(std::string_view& text) {
  const bool in_brackets = text.size() > 2 && text.starts_with('(') && text.ends_with(')');
  if (!in_brackets && !text.ends_with('-')) return Take(text, "\u2212");
  text = text.substr(0, text.size() - 1).substr(in_brackets ? 1 : 0);
  return true;
}

/// Appends the digits before the decimal mark to `plain`. Returns false if they are not grouped in a usual way.
bool TakeWholePart(std::string_view& text, std::string_view thousands, std::string& plain) {
  const std::string_view first = TakeDigits(text);
  plain += first;
  size_t inner_size = 0;
  size_t last_size = 0;
  while (Take(text, thousands)) {
    if (last_size != 0 && inner_size != 0 && last_size != inner_size) return false;
    inner_size = last_size;
    const std::string_view group = TakeDigits(text);
    last_size = group.size();
    if (last_size != 2 && last_size != 3) return false;
    plain += group;
  }
  if (last_size == 0) return first.size() <= 1 || first[0] != '0';
  return last_size == 3 && !first.empty() && first[0] != '0' && first.size() <= (inner_size == 2 ? 2 : 3) &&
         (inner_size != 2 || thousands == ",");
}

}  // namespace

std::optional<std::string> NumberStyle::ToPlain(std::string_view text) const {
  std::string plain;
  if ((has_other_minus && TakeOtherMinus(text)) || Take(text, "-")) {
    plain = "-";
  } else {
    Take(text, "+");
  }
  if (!TakeWholePart(text, thousands, plain)) return std::nullopt;
  if (Take(text, {&decimal_mark, 1})) {
    const std::string_view fraction = TakeDigits(text);
    if (fraction.empty()) return std::nullopt;
    (plain += '.') += fraction;
  }
  if (plain.empty() || !IsDigit(plain.back())) return std::nullopt;
  if (Take(text, "e") || Take(text, "E")) {
    plain += Take(text, "-") ? "e-" : "e";
    if (plain.back() == 'e') Take(text, "+");
    plain += TakeDigits(text);
  }
  return text.empty() && IsDigit(plain.back()) ? std::optional(plain) : std::nullopt;
}

std::optional<NumberStyle> NumberStyle::Of(std::string_view text, char decimal_mark) {
  std::string_view bare = text;
  NumberStyle style{.decimal_mark = decimal_mark, .thousands = {}, .has_other_minus = TakeOtherMinus(bare)};
  for (const std::string_view separator : kThousandsSeparators) {
    if (separator[0] != decimal_mark && text.find(separator) != std::string_view::npos) style.thousands = separator;
  }
  return style.ToPlain(text) ? std::optional(style) : std::nullopt;
}

std::string NumberStyle::Describe() const {
  std::vector<std::string> parts = {decimal_mark == ',' ? "a decimal comma" : "a decimal point"};
  if (!thousands.empty()) {
    const bool is_space = thousands == " " || thousands == "\u00A0" || thousands == "\u202F";
    parts.push_back((is_space ? "a space" : '"' + thousands + '"') + " between thousands");
  }
  if (has_other_minus) parts.emplace_back("negatives such as (1) or 1-");
  return Join(parts, " and ");
}

}  // namespace tieout
