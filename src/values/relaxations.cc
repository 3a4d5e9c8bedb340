#include "values/relaxations.h"

#include <array>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace tieout {

std::optional<Tolerance> Tolerance::Parse(std::string_view text) {
  struct Unit {
    std::string_view suffix;
    Kind kind;
    int64_t factor;
    int32_t exponent;
  };
  static constexpr std::array<Unit, 10> kUnits = {{{"%", Kind::kRelative, 1, -2},
                                                   {"ns", Kind::kTime, 1, -9},
                                                   {"us", Kind::kTime, 1, -6},
                                                   {"ms", Kind::kTime, 1, -3},
                                                   {"s", Kind::kTime, 1, 0},
                                                   {"m", Kind::kTime, 60, 0},
                                                   {"min", Kind::kTime, 60, 0},
                                                   {"h", Kind::kTime, 3600, 0},
                                                   {"d", Kind::kTime, 86'400, 0},
                                                   {"", Kind::kAbsolute, 1, 0}}};
  for (const Unit& unit : kUnits) {
    if (!text.ends_with(unit.suffix)) continue;
    const std::optional<Decimal> amount = Decimal::Parse(Trim(text.substr(0, text.size() - unit.suffix.size())));
    if (!amount || !amount->is_finite() || amount->sign() < 0) return std::nullopt;
    return Tolerance{
        .kind = unit.kind, .amount = *amount * Decimal(unit.factor, unit.exponent), .text = std::string(text)};
  }
  return std::nullopt;
}

bool Tolerance::Covers(const Decimal& left, const Decimal& right) const {
  if (!left.is_finite() || !right.is_finite()) return false;
  return (right - left).Abs() <= (kind == Kind::kRelative ? amount * left.Abs() : amount);
}

std::string Relaxations::Apply(std::string_view text) const {
  std::string relaxed = whitespace ? SqueezeWhitespace(text) : std::string(text);
  if (unicode_form) relaxed = ToNfc(relaxed);
  if (letter_case) relaxed = FoldCase(relaxed);
  // Case folding can undo a composition, so the text is normalized again.
  return unicode_form && letter_case ? ToNfc(relaxed) : relaxed;
}

Message Relaxations::Describe() const {
  Message described;
  const auto add = [&](const Message& option) {
    described += described.empty() ? option : Message::FlagsOrYaml(" ", " and ") + option;
  };
  if (number) add(Message::Format("{} {}", "tolerance"_option, number->text));
  if (time) add(Message::Format("{} {}", "tolerance"_option, time->text));
  if (whitespace) add("ignore-whitespace"_option);
  if (letter_case) add("ignore-case"_option);
  if (unicode_form) add("ignore-unicode-form"_option);
  return described;
}

double ParseSeconds(const Message& option, const std::string& text) {
  const std::optional<Tolerance> time = Tolerance::Parse(text);
  if (!time || time->kind == Tolerance::Kind::kRelative || time->amount.sign() == 0)
    Fail("{} {}: give seconds, or a time such as 90s, 5m, 2h or 30d", option, text);
  return time->amount.ToDouble();
}

}  // namespace tieout
