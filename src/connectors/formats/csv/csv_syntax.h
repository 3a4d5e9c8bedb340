#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tieout {

/// Says which bytes of a CSV file end its fields and records.
struct CsvSyntax {
  enum class Escaping : uint8_t { kEverywhere, kInQuotes, kOutsideQuotes };

  char separator = ',';
  std::optional<char> quote = '"';
  /// This character makes the next one ordinary text, in the fields that `escaping` names.
  std::optional<char> escape = std::nullopt;
  Escaping escaping = Escaping::kEverywhere;
  /// Is false if only a line feed ends a record, and a carriage return is ordinary text.
  bool return_ends_line = true;

  bool escapes_in_quotes() const { return escape && escaping != Escaping::kOutsideQuotes; }
  bool escapes_outside_quotes() const { return escape && escaping != Escaping::kInQuotes; }
  bool IsQuoted(std::string_view field) const { return quote && field.starts_with(*quote); }
  bool EndsField(char c) const { return c == separator || c == '\n' || (c == '\r' && return_ends_line); }

  /// Returns the offset of the quote that closes the field opened at `opening`, or `npos`.
  size_t FindClosingQuote(std::string_view bytes, size_t opening) const;
  /// Returns a field's text, without its quotes and escapes. A field with more text after its closing quote, such as
  /// `"5" nail`, is taken as written. The result is a part of `field`, or else all of `scratch`.
  std::string_view Decode(std::string_view field, std::string& scratch) const;
  /// Returns a text that is the same for two syntaxes exactly when they are.
  std::string Signature() const;
};

}  // namespace tieout
