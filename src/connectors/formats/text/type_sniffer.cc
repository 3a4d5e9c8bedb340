#include "connectors/formats/text/type_sniffer.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/formats/text/stored_places.h"
#include "values/calendar.h"
#include "values/cell.h"

namespace tieout {
namespace {

constexpr std::array<char, 2> kMarks = {'.', ','};
constexpr std::array<DateOrder, 2> kOrders = {DateOrder::kDayFirst, DateOrder::kMonthFirst};

std::optional<Value> ParsePlain(const Type& type, std::string_view text) {
  static const TimeZone kUtc;
  return ParseAs(type, text, kUtc);
}

}  // namespace

void TypeSniffer::Count(std::string_view text) {
  static const Type kBoolean = Type::Of(TypeId::kBoolean);
  ++cells_;
  // Padding says nothing about how a column writes its numbers.
  if (!ParsePlain(Type::AnyNumber(), Trim(text)) &&
      (NumberStyle::Of(Trim(text), '.') || NumberStyle::Of(Trim(text), ',')))
    text = Trim(text);
  if (const std::optional<std::string> plain = format_ != nullptr ? format_->ToPlain(text) : std::nullopt) {
    ++formatted_dates_;
    CountTime(*plain);
  }
  if (!CountNumber(text) && !CountDate(text) && ParsePlain(kBoolean, text)) ++truth_words_;
}

bool TypeSniffer::CountNumber(std::string_view text) {
  static const Type kNumber = Type::AnyNumber();
  const std::optional<Value> plain = ParsePlain(kNumber, text);
  zeros_and_ones_ += static_cast<size_t>(text == "0" || text == "1");
  std::array<std::optional<NumberStyle>, 2> styles = {plain ? NumberStyle() : NumberStyle::Of(text, '.'),
                                                      NumberStyle::Of(text, ',')};
  // NaN and the infinities are the same with either mark.
  if (plain && !plain->number().is_finite()) styles[1] = NumberStyle();
  for (size_t mark = 0; mark < kMarks.size(); ++mark) {
    const std::optional<NumberStyle>& style = styles[mark];
    if (!style) continue;
    Numbers& numbers = numbers_[mark];
    ++numbers.cells;
    numbers.unambiguous += static_cast<size_t>(!styles[1 - mark]);
    if (numbers.style.thousands.empty()) numbers.style.thousands = style->thousands;
    numbers.style.has_other_minus |= style->has_other_minus;
    const size_t point = std::min(text.rfind(kMarks[mark]), text.size() - 1);
    const auto written = static_cast<int32_t>(std::ranges::count_if(text.substr(point + 1), IsDigit));
    numbers.places = std::max(numbers.places, plain && mark == 0 ? -plain->number().exponent() : written);
  }
  return styles[0] || styles[1];
}

bool TypeSniffer::CountDate(std::string_view text) {
  if (ParseTimestamp(text)) {
    ++plain_dates_;
    CountTime(text);
    return true;
  }
  const std::array styles = ReadInBothOrders(text);
  std::optional<std::string> plain;
  for (size_t order = 0; order < kOrders.size(); ++order) {
    const std::optional<DateStyle>& style = styles[order];
    if (!style) continue;
    Dates& dates = dates_[order];
    ++dates.cells;
    if (dates.style.separator == 0) dates.style.separator = style->separator;
    dates.style.has_short_years |= style->has_short_years;
    plain = style->ToPlain(text);
  }
  if (plain) CountTime(*plain);
  return plain.has_value();
}

void TypeSniffer::CountDateOrder(std::string_view text) { ReadInBothOrders(text); }

std::array<std::optional<DateStyle>, 2> TypeSniffer::ReadInBothOrders(std::string_view text) {
  std::array styles = {DateStyle::Of(text, kOrders[0]), DateStyle::Of(text, kOrders[1])};
  if (styles[0].has_value() != styles[1].has_value()) ++dates_[styles[0] ? 0 : 1].unambiguous;
  return styles;
}

void TypeSniffer::CountTime(std::string_view plain) {
  const ParsedTimestamp time = ParseTimestamp(plain).value_or(ParsedTimestamp());
  timestamps_ += static_cast<size_t>(time.has_time);
  zoned_ += static_cast<size_t>(time.has_zone);
}

std::optional<char> TypeSniffer::ShownDecimalMark() const {
  const size_t mark = numbers_[1].unambiguous > numbers_[0].unambiguous ? 1 : 0;
  return numbers_[mark].unambiguous > 0 && IsMost(numbers_[mark].cells) ? std::optional(kMarks[mark]) : std::nullopt;
}

bool TypeSniffer::NeedsDateOrder() const {
  return !IsMost(formatted_dates_) && IsMost(plain_dates_ + dates_[0].cells) && dates_[0].style.separator != 0 &&
         dates_[0].unambiguous + dates_[1].unambiguous == 0;
}

std::optional<DateStyle> TypeSniffer::ChooseDateStyle() const {
  if (format_ != nullptr && formatted_dates_ > 0 && formatted_dates_ >= std::max(dates_[0].cells, dates_[1].cells))
    return *format_;
  const size_t order = dates_[1].unambiguous > dates_[0].unambiguous ? 1 : 0;
  if (dates_[order].cells == 0) return std::nullopt;
  DateStyle style = dates_[order].style;
  // One order wins if over ten times as many dates show it as show the other. Otherwise every date is in doubt.
  const bool is_shown = dates_[order].unambiguous > 10 * dates_[1 - order].unambiguous;
  if (style.separator != 0) style.order = is_shown ? kOrders[order] : DateOrder::kOpen;
  return style;
}

void TypeSniffer::SetInferredType(char mark, bool is_mark_given, Field& field) const {
  if (!is_mark_given) mark = ShownDecimalMark().value_or(mark);
  const Numbers& numbers = numbers_[mark == ',' ? 1 : 0];
  // Plain numbers stay numbers under a decimal comma, as they would in a column that has some with commas.
  const size_t number_cells = numbers.cells + (mark == ',' ? numbers_[0].unambiguous : 0);
  const size_t truths = truth_words_ + zeros_and_ones_;
  field.inferred = Type::Of(cells_ == 0 ? TypeId::kNull : TypeId::kText);
  if (truth_words_ > 0 && IsMost(truths) && truths >= number_cells) {
    field.inferred = Type::ForText("boolean");
  } else if (IsMost(number_cells) && !IsMost(formatted_dates_)) {
    // The places only pick a storage that fits most cells. Every number is still read exactly.
    field.inferred = Type::AnyNumber();
    field.inferred->scale = std::min(numbers.places, kMostStoredPlaces);
    NumberStyle style = numbers.style;
    style.decimal_mark = mark;
    const bool is_needed =
        !style.thousands.empty() || style.has_other_minus || (mark == ',' && (is_mark_given || numbers.places > 0));
    // The sample showed no thousands separator, but larger numbers with one may come later.
    if (mark == ',' && style.thousands.empty()) style.thousands = ".";
    if (is_needed) field.notation = std::make_shared<Notation>(Notation{.number = style});
  } else if (IsMost(plain_dates_ + std::max({formatted_dates_, dates_[0].cells, dates_[1].cells}))) {
    field.inferred = Type::ForText(timestamps_ > 0 ? "timestamp" : "date");
    field.inferred->zoned = IsMost(zoned_);
    const std::optional<DateStyle> style = ChooseDateStyle();
    // A few ambiguous dates among ISO dates are treated as cells that do not fit, so that they do not stop the run.
    if (style && (style->order != DateOrder::kOpen || !IsMost(plain_dates_)))
      field.notation = std::make_shared<Notation>(Notation{.date = style});
  }
}

}  // namespace tieout
