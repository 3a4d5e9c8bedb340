#include "expr/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "base/unicode.h"
#include "expr/fault.h"

namespace tieout::expr {
namespace {

using Kind = Token::Kind;

/// Longer symbols come first, so that the longest match wins.
constexpr auto kSymbols =
    std::to_array<std::string_view>({"<=>", "<=", ">=", "<>", "!=", "==", "||", "::", "=", "<", ">", "+", "-", "*",
                                     "/",   "%",  "&",  "|",  "^",  "~",  "!",  "(",  ")", "[", "]", ",", "."});

bool IsWordByte(char c) { return IsWordCharacter(c) || static_cast<unsigned char>(c) > 127; }

bool IsQuote(char c) { return c == '\'' || c == '"'; }

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  Token Next() {
    SkipBlanks();
    const size_t begin = at_;
    if (at_ == text_.size()) return {Kind::kEnd, "", begin};
    if (Byte() == '`') return {Kind::kQuotedName, Quoted(false), begin};
    if (IsQuote(Byte())) return {Kind::kString, Quoted(true), begin};
    if (AsciiLower(Byte()) == 'r' && IsQuote(Byte(1))) {
      ++at_;
      return {Kind::kString, Quoted(false), begin};
    }
    const bool is_number = SkipNumber();
    if (!is_number) SkipWhile(IsWordByte);
    if (at_ > begin)
      return {is_number ? Kind::kNumeral : Kind::kWord, std::string(text_.substr(begin, at_ - begin)), begin};
    for (const std::string_view symbol : kSymbols) {
      if (Skip(symbol)) return {Kind::kSymbol, std::string(symbol), begin};
    }
    FailAt(begin, "\"{}\" has no meaning here; a column with it in its name goes in `backticks`",
           MakeVisible(text_.substr(begin, 1)));
  }

 private:
  char Byte(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  bool Skip(std::string_view wanted) {
    const bool found = EqualsIgnoringAsciiCase(text_.substr(at_, wanted.size()), wanted);
    if (found) at_ += wanted.size();
    return found;
  }

  void SkipWhile(bool (*test)(char)) {
    while (test(Byte())) ++at_;
  }

  void SkipBlanks() {
    for (SkipWhile(IsAsciiSpace); true; SkipWhile(IsAsciiSpace)) {
      if (Skip("--")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (Skip("/*")) {
        const size_t end = text_.find("*/", at_);
        if (end == std::string_view::npos) FailAt(at_ - 2, "this comment is not closed");
        at_ = end + 2;
      } else {
        return;
      }
    }
  }

  /// Skips a number, and returns whether there was one. A word that only begins like one, such as `2024_total`, is
  /// left.
  bool SkipNumber() {
    if (!IsDigit(Byte(Byte() == '.' ? 1 : 0))) return false;
    const size_t begin = at_;
    SkipWhile(IsDigit);
    if (Skip(".")) SkipWhile(IsDigit);
    const size_t sign = Byte(1) == '+' || Byte(1) == '-' ? 1 : 0;
    if (AsciiLower(Byte()) == 'e' && IsDigit(Byte(1 + sign))) {
      at_ += 1 + sign;
      SkipWhile(IsDigit);
    }
    for (const std::string_view suffix : {"bd", "l", "s", "y", "d", "f"}) {
      if (Skip(suffix)) break;
    }
    if (IsWordByte(Byte())) at_ = begin;
    return at_ > begin;
  }

  /// Reads a quoted string or name. A doubled quote stands for one.
  std::string Quoted(bool has_escapes) {
    const size_t begin = at_;
    const char quote = text_[at_++];
    std::string content;
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == '\\' && has_escapes && at_ < text_.size()) {
        AppendEscaped(content);
      } else if (c != quote || Skip({&quote, 1})) {
        content += c;
      } else {
        return content;
      }
    }
    FailAt(begin, "this quote is not closed");
  }

  std::optional<char32_t> TakeCode(size_t letters, size_t digits, int base) {
    if (at_ + letters + digits > text_.size()) return std::nullopt;
    const char* first = text_.data() + at_ + letters;
    uint32_t code = 0;
    if (std::from_chars(first, first + digits, code, base).ptr != first + digits || code >= kStrayByte)
      return std::nullopt;
    at_ += letters + digits;
    return code;
  }

  void AppendEscaped(std::string& content) {
    const char c = Byte();
    std::optional<char32_t> code;
    if (c == 'u' || c == 'U') code = TakeCode(1, c == 'u' ? 4 : 8, 16);
    if (c == '0' || c == '1') code = TakeCode(0, 3, 8);
    if (code && *code >= 0xD800 && *code < 0xDC00 && Byte() == '\\' && Byte(1) == 'u') {
      if (const std::optional<char32_t> low = TakeCode(2, 4, 16))
        code = 0x10000 + (*code & 0x3FF) * 0x400 + (*low & 0x3FF);
    }
    if (code) return AppendCodePoint(content, *code);
    ++at_;
    // These two keep their backslash, for LIKE to see.
    if (c == '%' || c == '_') content += '\\';
    const size_t control = std::string_view("0bnrtZ").find(c);
    content += control == std::string_view::npos ? c : "\0\b\n\r\t\x1a"[control];
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

Lexer::Lexer(std::string_view expression) {
  Scanner scanner(expression);
  while (tokens_.empty() || tokens_.back().kind != Kind::kEnd) tokens_.push_back(scanner.Next());
}

const Token& Lexer::Peek(size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Lexer::Take() {
  const Token& token = Peek();
  ++next_;
  return token;
}

bool Lexer::Sees(std::string_view wanted, size_t ahead) const {
  const Token& token = Peek(ahead);
  return (token.kind == Kind::kWord || token.kind == Kind::kSymbol) && EqualsIgnoringAsciiCase(token.text, wanted);
}

bool Lexer::Accept(std::string_view wanted) {
  const bool found = Sees(wanted);
  if (found) ++next_;
  return found;
}

void Lexer::Expect(std::string_view wanted) {
  if (!Accept(wanted)) Unexpected(fmt::format("\"{}\"", wanted));
}

void Lexer::Unexpected(std::string_view wanted) const {
  if (Peek().kind == Kind::kEnd) FailAt(Peek().offset, "the expression ends where {} should follow", wanted);
  FailAt(Peek().offset, "expected {}, not \"{}\"", wanted, MakeVisible(Peek().text));
}

}  // namespace tieout::expr
