#include "values/written_dates.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "values/calendar.h"

namespace tieout {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
constexpr std::string_view kDirectives = "YymdebBaAHIMSfpzFT%";

/// Takes the parts of a date off the front of a text. Each step says whether its part was there.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  bool Follow(std::string_view format) {
    for (size_t at = 0; at < format.size(); ++at) {
      if (!(format[at] == '%' ? Directive(format[++at]) : Literal(format.substr(at, 1)))) return false;
    }
    return true;
  }

  bool AnyDate(DateOrder order) {
    if (Name(kWeekdays) != 0 && !Gap()) return false;
    const auto attempt = [&](auto... formats) { return (Attempt(formats) || ...); };
    for (const char mark : {'/', '.', '-'}) {
      if (InDigits('Y', 'm', 'd', mark)) return true;
      const bool found =
          (order == DateOrder::kDayFirst && (InDigits('d', 'm', 'Y', mark) || InDigits('d', 'm', 'y', mark))) ||
          (order == DateOrder::kMonthFirst && (InDigits('m', 'd', 'Y', mark) || InDigits('m', 'd', 'y', mark)));
      if (!found) continue;
      separator_ = mark;
      return true;
    }
    // Two directives are our own: %o is an optional ordinal suffix, and %_ is any punctuation between words.
    const std::string_view text = rest_;
    const bool found = attempt("%d%o%_%b%_%Y", "%b%_%d%o%_%Y", "%Y%_%b%_%d", "%d%_%b%_%y", "%d%b%Y");
    // Oracle's DD-MON-RR, which has its month in capitals, turns the century at 50.
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    const bool is_oracles = found && has_short_year_ && text.size() >= 9 && text[2] == '-' && text[6] == '-' &&
                            std::ranges::all_of(text.substr(3, 3), is_capital);
    if (is_oracles && date_.year >= 2050) date_.year -= 100;
    return found;
  }

  /// Reads an optional time of day, which must end the text, and returns the result in ISO 8601.
  std::optional<std::string> Finish() {
    if (!rest_.empty() && !has_time_) {
      if (!(Literal("T") || Gap())) return std::nullopt;
      // Oracle puts points between the parts of a time.
      const bool has_seconds = Attempt("%H.%M.%S") || Attempt("%H:%M:%S");
      if (!has_seconds && !Follow("%H:%M")) return std::nullopt;
      if (has_seconds && !Attempt(".%f")) Attempt(",%f");
      if (!Attempt(" %p") && !Attempt("\u202F%p")) Attempt("%p");
      if (!Attempt(" %z")) Attempt("%z");
    }
    if (!rest_.empty() || !date_.exists() || (half_day_ >= 0 && (hour_ < 1 || hour_ > 12))) return std::nullopt;
    if (!has_time_) return PrintDate(date_.ToDays());
    const int hour = half_day_ < 0 ? hour_ : hour_ % 12 + 12 * half_day_;
    if (hour > 23 || minute_ > 59 || second_ > 59) return std::nullopt;
    return fmt::format("{} {:02}:{:02}:{:02}{}{}{}", PrintDate(date_.ToDays()), hour, minute_, second_,
                       fraction_.empty() ? "" : ".", fraction_, zone_);
  }

  char separator() const { return separator_; }
  bool has_short_year() const { return has_short_year_; }

 private:
  /// Consumes the format only if all of it matches and no digit follows. Otherwise the scanner is unchanged.
  bool Attempt(std::string_view format) {
    DateScanner trial = *this;
    if (!trial.Follow(format) || (!trial.rest_.empty() && IsDigit(trial.rest_[0]))) return false;
    *this = trial;
    return true;
  }

  bool InDigits(char first, char second, char third, char mark) {
    if (rest_.substr(0, 5).find(mark) == std::string_view::npos) return false;
    // Text such as 1.2.10 is a version number rather than a date.
    if (third == 'y' && mark == '.' && (rest_.size() < 8 || rest_[5] != mark)) return false;
    const std::array<char, 8> format = {'%', first, mark, '%', second, mark, '%', third};
    return Attempt({format.data(), format.size()});
  }

  bool Literal(std::string_view text) {
    if (!EqualsIgnoringAsciiCase(rest_.substr(0, text.size()), text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool Gap() {
    const size_t size = std::min({rest_.find_first_not_of(" ,.-/"), rest_.size(), size_t{2}});
    rest_.remove_prefix(size);
    return size > 0;
  }

  std::string_view Digits(size_t most) {
    size_t size = 0;
    while (size < std::min(most, rest_.size()) && IsDigit(rest_[size])) ++size;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  template <typename Whole>
  bool Number(size_t least, size_t most, Whole& number) {
    const std::string_view digits = Digits(most);
    number = static_cast<Whole>(ParseCount(digits).value_or(0));
    return digits.size() >= least;
  }

  /// Takes one of the names, in full or as its first three letters. Returns its number from 1, or 0 if none matches.
  int Name(std::span<const std::string_view> names) {
    for (size_t i = 0; i < names.size() && !rest_.empty() && !IsDigit(rest_[0]); ++i) {
      if (Literal(names[i]) || (names[i] == "september" && Literal("sept")) || Literal(names[i].substr(0, 3)))
        return static_cast<int>(i) + 1;
    }
    return 0;
  }

  bool Directive(char letter) {
    switch (letter) {
      case 'Y': return Number(4, 4, date_.year);
      case 'y':
        has_short_year_ = Number(2, 2, date_.year);
        date_.year += date_.year < 69 ? 2000 : 1900;
        return has_short_year_;
      case 'm': return Number(1, 2, date_.month);
      case 'e': Literal(" "); [[fallthrough]];
      case 'd': return Number(1, 2, date_.day);
      case 'b':
      case 'B': return (date_.month = Name(kMonths)) != 0;
      case 'a':
      case 'A': return Name(kWeekdays) != 0;
      case 'H':
      case 'I': return has_time_ = Number(1, 2, hour_);
      case 'M': return Number(2, 2, minute_);
      case 'S': return Number(2, 2, second_);
      case 'f': return !(fraction_ = Digits(SIZE_MAX)).empty();
      case 'p': return (half_day_ = Literal("am") ? 0 : (Literal("pm") ? 1 : -1)) >= 0;
      case 'z':
        zone_ = rest_ == "GMT" ? "Z" : rest_;
        rest_ = {};
        return ParseUtcOffset(zone_).has_value();
      case 'F': return Follow("%Y-%m-%d");
      case 'T': return Follow("%H:%M:%S");
      case 'o':
        std::ranges::any_of(std::array{"st", "nd", "rd", "th"}, [&](auto end) { return Literal(end); });
        return true;
      case '_': return Gap();
      default: return Literal("%");
    }
  }

  std::string_view rest_;
  CivilDate date_;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
  /// This is 0 for AM, 1 for PM, and -1 if the text has neither.
  int half_day_ = -1;
  std::string_view fraction_;
  std::string_view zone_;
  bool has_time_ = false;
  bool has_short_year_ = false;
  char separator_ = 0;
};

}  // namespace

std::optional<DateStyle> DateStyle::Of(std::string_view text, DateOrder order) {
  DateScanner scanner(text);
  if (!scanner.AnyDate(order) || !scanner.Finish()) return std::nullopt;
  return DateStyle{
      .order = order, .separator = scanner.separator(), .has_short_years = scanner.has_short_year(), .format = {}};
}

DateStyle DateStyle::OfFormat(const std::string& format) {
  std::string letters;
  for (size_t at = format.find('%'); at != std::string::npos; at = format.find('%', at + 2)) {
    if (at + 1 == format.size() || kDirectives.find(format[at + 1]) == std::string_view::npos) {
      Fail("{} {}: no directive \"{}\"; there are %Y %y %m %d %e %b %B %a %A %H %I %M %S %f %p %z %F %T %%",
           "date-format"_option, format, format.substr(at, 2));
    }
    letters += format[at + 1];
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (!has("YyF") || !has("mbBF"))
    Fail("{} {}: it needs a year and a month at least; write it as strptime does, such as %d/%m/%Y",
         "date-format"_option, format);
  if (has("I") && !has("p"))
    Fail("{} {}: %I counts to 12, and needs %p beside it; or use %H", "date-format"_option, format);
  const size_t mark = format.find_first_of("/.-");
  return {.separator = mark == std::string::npos ? '\0' : format[mark], .format = format};
}

std::optional<std::string> DateStyle::ToPlain(std::string_view text) const {
  DateScanner scanner(text);
  const bool found = format.empty() ? order != DateOrder::kOpen && scanner.AnyDate(order) : scanner.Follow(format);
  return found && (!scanner.has_short_year() || has_short_years || !format.empty()) ? scanner.Finish() : std::nullopt;
}

std::string DateStyle::Describe() const {
  if (!format.empty()) return "dates as " + format;
  static constexpr std::array<std::string_view, 4> kOrders = {"dates that are not ISO 8601", "the day before the month",
                                                              "the month before the day", "dates as they are written"};
  return fmt::format(
      "{}{}", kOrders[static_cast<size_t>(order)],
      has_short_years ? ", and years of two digits from 1969 to 2068, or 1950 to 2049 in DD-MON-RR" : "");
}

}  // namespace tieout
