#include "connectors/formats/xlsx/number_formats.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "base/text.h"
#include "connectors/formats/xlsx/xml.h"

namespace tieout {
namespace {

/// Classifies a built-in number format. Ids from 27 on are East Asian, and from 71 on Thai. Formats that are dates in
/// one language and times in another count as dates, since a date before the first day is read as a time anyway.
CellKind KindOfBuiltIn(uint64_t id) {
  if (id == 46 || id == 79) return CellKind::kDuration;
  if (id == 22 || id == 77) return CellKind::kTimestamp;
  const auto within = [id](uint64_t first, uint64_t last) { return id >= first && id <= last; };
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80)) return CellKind::kTime;
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)) return CellKind::kDate;
  return CellKind::kNumber;
}

/// Returns a format's first section in lower case, without literal text, padding, colours, conditions and locales.
/// Elapsed time, such as `[h]`, leaves a `[`.
std::string CodesOf(std::string_view format) {
  std::string codes;
  for (size_t at = 0; at < format.size() && format[at] != ';'; ++at) {
    const char c = format[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const size_t end = std::min(format.find(c == '"' ? '"' : ']', at + 1), format.size());
      const std::string inside = AsciiLower(format.substr(at + 1, end - at - 1));
      if (c == '[' && inside.find_first_of("hms") == 0 && inside.find_first_not_of(inside[0]) == std::string::npos)
        codes += "[s";
      at = end;
    } else {
      codes += AsciiLower(c);
    }
  }
  return codes;
}

CellKind KindOfFormat(std::string_view format) {
  const std::string codes = CodesOf(format);
  const auto has = [&](std::string_view letters) { return codes.find_first_of(letters) != std::string::npos; };
  if (has("[")) return CellKind::kDuration;
  // Letters next to digits are an unquoted unit, unless the digits are the fraction of a second.
  const size_t digit = codes.find_first_of("0#?");
  const bool is_fraction = digit != std::string::npos && digit >= 2 && codes[digit - 2] == 's' &&
                           (codes[digit - 1] == '.' || codes[digit - 1] == ',');
  if ((digit != std::string::npos && !is_fraction) || codes.find("general") != std::string::npos ||
      codes == "standard") {
    return CellKind::kNumber;
  }
  if (has("hs")) return has("yd") ? CellKind::kTimestamp : CellKind::kTime;
  return has("ymd") ? CellKind::kDate : CellKind::kNumber;
}

class StylesReader final : public XmlHandler {
 public:
  void Begin(std::string_view parent, std::string_view element, XmlAttributes attributes) override {
    const auto id = [&] { return ParseCount(attributes["numFmtId"]).value_or(0); };
    if (parent == "numFmts" && element == "numFmt") custom_[id()] = KindOfFormat(attributes["formatCode"]);
    if (parent == "cellXfs" && element == "xf") ids_.push_back(id());
  }

  std::vector<CellKind> Kinds() const {
    std::vector<CellKind> kinds(ids_.size());
    std::ranges::transform(ids_, kinds.begin(),
                           [&](uint64_t id) { return custom_.contains(id) ? custom_.at(id) : KindOfBuiltIn(id); });
    return kinds;
  }

 private:
  std::map<uint64_t, CellKind> custom_;
  std::vector<uint64_t> ids_;
};

}  // namespace

std::vector<CellKind> ReadStyles(const Package& package, const std::string& part) {
  StylesReader reader;
  if (!part.empty()) ReadXml(package, part, reader);
  return reader.Kinds();
}

}  // namespace tieout
