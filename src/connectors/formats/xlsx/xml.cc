#include "connectors/formats/xlsx/xml.h"

#include <expat.h>

#include <charconv>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"

namespace tieout {
namespace {

constexpr size_t kMostLevels = 256;

std::string_view LocalName(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

[[noreturn]] void FailTooLong(const Package& package) {
  package.FailDamaged(fmt::format("a text or a tag in it takes more than {}", PrintSize(kMostXmlTextBytes)));
}

class XmlReader {
 public:
  XmlReader(const Package& package, const std::string& part, XmlHandler& handler)
      : package_(&package), part_(&part), handler_(&handler), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), Call<&XmlReader::Begin>, Call<&XmlReader::End>);
    XML_SetCharacterDataHandler(parser_.get(), Call<&XmlReader::Text>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), Call<&XmlReader::RefuseDoctype>);
  }

  /// Parses the next piece of the document. An empty piece marks the end.
  void Feed(std::string_view piece) {
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), static_cast<int>(piece.empty()));
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) {
      package_->FailDamaged(fmt::format("{}:{}: {}", *part_, XML_GetCurrentLineNumber(parser_.get()),
                                        XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }
    // Expat buffers a tag until it ends, so limit how many bytes may pass without a callback.
    silent_bytes_ += piece.size();
    if (silent_bytes_ > kMostXmlTextBytes) FailTooLong(*package_);
  }

 private:
  /// Calls `Method` and saves any exception, which must not propagate through Expat. Expat may call back again after it
  /// was stopped.
  template <auto Method, typename... Arguments>
  static void Call(void* self, Arguments... arguments) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    if (reader.failure_) return;
    reader.silent_bytes_ = 0;
    try {
      (reader.*Method)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  static bool IsTransparent(std::string_view element) { return element == "AlternateContent" || element == "Fallback"; }

  void Begin(const char* name, const char** attributes) {
    const std::string_view element = LocalName(name);
    text_.clear();
    if (++depth_ > kMostLevels) package_->FailDamaged(*part_ + " is nested too deeply");
    if (passed_over_ > 0 || element == "rPh" || element == "extLst" || element == "Choice") {
      ++passed_over_;
    } else if (!IsTransparent(element)) {
      handler_->Begin(open_.back(), element, XmlAttributes(attributes));
      open_.emplace_back(element);
    }
  }

  void End(const char* name) {
    const std::string_view element = LocalName(name);
    --depth_;
    if (passed_over_ > 0) {
      --passed_over_;
    } else if (!IsTransparent(element)) {
      open_.pop_back();
      handler_->End(open_.back(), element, text_);
    }
    text_.clear();
  }

  void Text(const char* text, int size) {
    text_.append(text, static_cast<size_t>(size));
    if (text_.size() > kMostXmlTextBytes) FailTooLong(*package_);
  }

  void RefuseDoctype(const char* /*name*/, const char* /*system*/, const char* /*id*/, int /*has_subset*/) const {
    Fail("{}: {} has a DTD, which no workbook may have; open it in a spreadsheet program and save it", package_->name(),
         *part_);
  }

  const Package* package_;
  const std::string* part_;
  XmlHandler* handler_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr failure_;
  std::vector<std::string> open_ = {""};
  size_t depth_ = 0;
  /// Counts the open elements that are hidden from the handler.
  size_t passed_over_ = 0;
  std::string text_;
  size_t silent_bytes_ = 0;
};

constexpr size_t kEscapeSize = 7;

/// Returns the UTF-16 code unit of the escape at the start of `text`, if there is one.
std::optional<char32_t> EscapeAt(std::string_view text) {
  if (text.size() < kEscapeSize || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  uint16_t unit = 0;
  return std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? std::optional<char32_t>(unit) : std::nullopt;
}

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == name && !std::string_view(pair[0]).starts_with("xmlns:")) return pair[1];
  }
  return {};
}

void ReadXml(const Package& package, const std::string& part, XmlHandler& handler) {
  XmlReader reader(package, part, handler);
  package.Read(part, [&](std::string_view piece) { reader.Feed(piece); });
  reader.Feed({});
}

void AppendUnescaped(const Package& package, std::string_view text, std::string& to) {
  for (size_t at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    to += text.substr(0, at);
    text.remove_prefix(at);
    const char32_t unit = EscapeAt(text).value_or(0xDC00);
    const char32_t low = unit >> 10 == 0xD800 >> 10 ? EscapeAt(text.substr(kEscapeSize)).value_or(0) : 0;
    if (low >> 10 == 0xDC00 >> 10) {
      AppendCodePoint(to, 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF)));
      text.remove_prefix(2 * kEscapeSize);
    } else if (unit >> 11 != 0xD800 >> 11) {
      AppendCodePoint(to, unit);
      text.remove_prefix(kEscapeSize);
    } else {
      // This is not an escape, or only half of a surrogate pair, so it stays as written.
      to += '_';
      text.remove_prefix(1);
    }
  }
  to += text;
  if (to.size() > kMostXmlTextBytes) FailTooLong(package);
}

}  // namespace tieout
