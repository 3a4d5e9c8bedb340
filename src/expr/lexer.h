#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tieout::expr {

struct Token {
  enum class Kind : uint8_t { kWord, kQuotedName, kString, kNumeral, kSymbol, kEnd };

  Kind kind;
  /// The text has its quotes removed and its escapes resolved.
  std::string text;
  size_t offset;
};

/// Hands out the tokens of an expression one by one.
class Lexer {
 public:
  explicit Lexer(std::string_view expression);

  /// Past the end, every token is `kEnd`.
  const Token& Peek(size_t ahead = 0) const;
  const Token& Take();

  // `wanted` is a symbol or a keyword, in any case.
  bool Sees(std::string_view wanted, size_t ahead = 0) const;
  bool Accept(std::string_view wanted);
  void Expect(std::string_view wanted);
  /// Fails at the next token, saying what should have come.
  [[noreturn]] void Unexpected(std::string_view wanted) const;

 private:
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace tieout::expr
