#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "connectors/formats/xlsx/package.h"

namespace tieout {

// Names are given without namespace prefixes. Writers use different prefixes, and strict OOXML uses different
// namespaces, but the local names are the same.

class XmlAttributes {
 public:
  /// `pairs` holds alternating names and values, and ends with null.
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  /// Returns an attribute's value, or an empty string if it is missing.
  std::string_view operator[](std::string_view name) const;
  bool IsTrue(std::string_view name) const { return (*this)[name] == "1" || (*this)[name] == "true"; }

 private:
  const char** pairs_;
};

/// Receives the elements that `ReadXml` finds. Its methods may throw.
class XmlHandler {
 public:
  XmlHandler() = default;
  XmlHandler(const XmlHandler&) = delete;
  XmlHandler& operator=(const XmlHandler&) = delete;
  virtual ~XmlHandler() = default;

  /// `parent` is empty for the root.
  virtual void Begin(std::string_view parent, std::string_view element, XmlAttributes attributes) = 0;
  /// `text` is the whole content of an element that has no children.
  virtual void End(std::string_view /*parent*/, std::string_view /*element*/, std::string_view /*text*/) {}
};

/// This limit is far above the 32,767 characters that a cell can hold.
inline constexpr size_t kMostXmlTextBytes = 16'000'000;

/// Streams a whole part to `handler`. It skips phonetic guides and extensions, and reads the fallback of any
/// alternative content.
void ReadXml(const Package& package, const std::string& part, XmlHandler& handler);

/// Appends text, decoding escapes such as `_x000D_`.
void AppendUnescaped(const Package& package, std::string_view text, std::string& to);

}  // namespace tieout
