#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "connectors/formats/xlsx/package.h"

namespace tieout {

// Names come without their prefixes. Writers differ in those, and strict OOXML in its namespaces, but not in the rest.

class XmlAttributes {
 public:
  /// Names and values in turn, and then null.
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  /// Empty if it is not there.
  std::string_view operator[](std::string_view name) const;
  bool IsTrue(std::string_view name) const { return (*this)[name] == "1" || (*this)[name] == "true"; }

 private:
  const char** pairs_;
};

/// Its methods may throw.
class XmlHandler {
 public:
  XmlHandler() = default;
  XmlHandler(const XmlHandler&) = delete;
  XmlHandler& operator=(const XmlHandler&) = delete;
  virtual ~XmlHandler() = default;

  /// `parent` is empty for the root.
  virtual void Begin(std::string_view parent, std::string_view element, XmlAttributes attributes) = 0;
  /// `text` is all that stood in an element without children.
  virtual void End(std::string_view /*parent*/, std::string_view /*element*/, std::string_view /*text*/) {}
};

/// Far more than the 32,767 characters that a cell can hold.
inline constexpr size_t kMostXmlTextBytes = 16'000'000;

/// Streams a whole part. Phonetic guides and extensions are passed over, and of alternative content the fallback is
/// read.
void ReadXml(const Package& package, const std::string& part, XmlHandler& handler);

/// Appends text with its escapes such as `_x000D_` undone.
void AppendUnescaped(const Package& package, std::string_view text, std::string& to);

}  // namespace tieout
