#include "values/sort_key.h"

#include <cstdint>

namespace tieout {
namespace {

/// A finite number is written as its sign, the place of its first digit, and its digits.
void AppendNumberKey(const Decimal& number, std::string& to) {
  constexpr int kZero = 3;
  to += static_cast<char>(kZero + (number.is_nan() ? 3 : number.sign() * (number.is_finite() ? 1 : 2)));
  if (!number.is_finite() || number.sign() == 0) return;
  const size_t begin = to.size();
  const std::string digits = number.Abs().TimesPowerOfTen(-number.exponent()).ToString();
  const auto place = static_cast<uint32_t>(number.exponent() + static_cast<int32_t>(digits.size())) ^ 0x8000'0000U;
  AppendRaw(to, __builtin_bswap32(place));
  to.append(digits, 0, digits.find_last_not_of('0') + 1) += '\0';
  for (size_t at = begin; number.sign() < 0 && at < to.size(); ++at) to[at] = static_cast<char>(~to[at]);
}

}  // namespace

void AppendSortKey(const Value& value, std::string& to) {
  to += static_cast<char>(value.kind());
  if (value.has_number()) AppendNumberKey(value.number(), to);
  if (value.has_bytes()) {
    std::string_view rest = value.bytes();
    for (size_t zero = 0; (zero = rest.find('\0')) != std::string_view::npos; rest.remove_prefix(zero + 1))
      to.append(rest.substr(0, zero + 1)) += '\1';
    to.append(rest).append(2, '\0');
  }
  if (value.has_items()) {
    for (const Value& item : value.items()) AppendSortKey(item, to += '\1');
    to += '\0';
  }
}

}  // namespace tieout
