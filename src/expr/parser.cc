#include "expr/parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "expr/fault.h"
#include "expr/lexer.h"
#include "expr/literals.h"

namespace tieout::expr {
namespace {

using Kind = Token::Kind;

/// Parsing, binding and evaluating all recurse, and must stay within a thread's stack.
constexpr size_t kDeepest = 200;

struct Operator {
  std::string_view spelling;
  int strength;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"=", 1}, {"==", 1}, {"<=>", 1}, {"<>", 1}, {"!=", 1}, {"<", 1}, {"<=", 1}, {">", 1}, {">=", 1},  {"|", 2},
    {"^", 3}, {"&", 4},  {"+", 5},   {"-", 5},  {"||", 5}, {"*", 6}, {"/", 6},  {"%", 6}, {"div", 6},
});

/// If one of these words appears in place of an operand, it is taken for a mistake rather than a column name.
constexpr std::array kReserved = {"and", "or", "when", "then", "else", "select"};

void RefuseDepth(size_t depth, size_t offset) {
  if (depth > kDeepest) FailAt(offset, "the expression is nested more than {} deep; write it more flatly", kDeepest);
}

Syntax CallOf(std::string_view name, size_t offset, std::vector<Syntax> arguments) {
  Syntax call{
      .kind = Syntax::Kind::kCall, .offset = offset, .name = AsciiLower(name), .arguments = std::move(arguments)};
  for (const Syntax& argument : call.arguments) call.depth = std::max(call.depth, argument.depth + 1);
  RefuseDepth(call.depth, offset);
  return call;
}

/// Builds a vector by moving its arguments, which a braced list would copy.
template <typename... Parts>
std::vector<Syntax> ListOf(Parts... parts) {
  std::vector<Syntax> list;
  (list.push_back(std::move(parts)), ...);
  return list;
}

Syntax CastOf(Syntax::Kind kind, Syntax value, Type type, size_t offset) {
  Syntax cast = CallOf("", offset, ListOf(std::move(value)));
  cast.kind = kind;
  cast.type = std::move(type);
  return cast;
}

/// Parses by recursive descent, from the lowest operator precedence to the highest.
class Parser {
 public:
  explicit Parser(std::string_view expression) : lexer_(expression) {}

  Syntax Whole() {
    Syntax whole = Disjunction();
    if (lexer_.Peek().kind != Kind::kEnd) lexer_.Unexpected("an operator or the end");
    return whole;
  }

 private:
  size_t Here() const { return lexer_.Peek().offset; }

  Syntax Nested(Syntax (Parser::*rule)()) {
    RefuseDepth(++depth_, Here());
    Syntax nested = (this->*rule)();
    --depth_;
    return nested;
  }

  /// Parses a chain of one operator into a single call, so that a long chain does not make a deep tree.
  Syntax Chain(std::string_view word, Syntax (Parser::*operand)()) {
    std::vector<Syntax> operands = ListOf((this->*operand)());
    const size_t offset = Here();
    while (lexer_.Accept(word)) operands.push_back((this->*operand)());
    return operands.size() == 1 ? std::move(operands[0]) : CallOf(word, offset, std::move(operands));
  }

  Syntax Any() { return Nested(&Parser::Disjunction); }
  Syntax Disjunction() { return Chain("or", &Parser::Conjunction); }
  Syntax Conjunction() { return Chain("and", &Parser::Negation); }

  Syntax Negation() {
    const size_t offset = Here();
    if (lexer_.Accept("not") || lexer_.Accept("!")) return CallOf("not", offset, ListOf(Nested(&Parser::Negation)));
    Syntax value = Value();
    const size_t at = Here();
    const bool is = lexer_.Accept("is");
    const bool negated = lexer_.Accept("not");
    std::optional<Syntax> test = is ? AfterIs(value, at) : Predicate(value, negated);
    if (!test && negated) lexer_.Unexpected("IN, BETWEEN, LIKE, ILIKE or RLIKE");
    if (!test) return value;
    return negated ? CallOf("not", at, ListOf(std::move(*test))) : std::move(*test);
  }

  Syntax AfterIs(Syntax& value, size_t offset) {
    if (lexer_.Accept("null") || lexer_.Accept("unknown")) return CallOf("isnull", offset, ListOf(std::move(value)));
    if (lexer_.Sees("true") || lexer_.Sees("false")) {
      return CallOf("<=>", offset, ListOf(std::move(value), *ParseLiteral(lexer_)));
    }
    if (!lexer_.Accept("distinct")) lexer_.Unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
    lexer_.Expect("FROM");
    return CallOf("not", offset, ListOf(CallOf("<=>", offset, ListOf(std::move(value), Value()))));
  }

  /// Parses a predicate on `value`, such as BETWEEN or IN. If none follows, returns nothing and leaves `value` intact.
  std::optional<Syntax> Predicate(Syntax& value, bool negated) {
    const size_t offset = Here();
    if (lexer_.Accept("between")) {
      Syntax low = Value();
      lexer_.Expect("AND");
      return CallOf("between", offset, ListOf(std::move(value), std::move(low), Value()));
    }
    if (lexer_.Accept("in")) {
      lexer_.Expect("(");
      return CallOf("in", offset, RestOfList(ListOf(std::move(value), Any())));
    }
    if (!lexer_.Sees("like") && !lexer_.Sees("ilike") && !lexer_.Sees("rlike") && !lexer_.Sees("regexp"))
      return std::nullopt;
    const std::string& name = lexer_.Take().text;
    if ((lexer_.Sees("any") || lexer_.Sees("some") || lexer_.Sees("all")) && lexer_.Sees("(", 1)) {
      // NOT LIKE ANY is true if any pattern does not match, which is NOT (LIKE ALL).
      const std::string junction = lexer_.Sees("all") != negated ? "all" : "any";
      lexer_.Take();
      lexer_.Take();
      return CallOf(name + " " + junction, offset, RestOfList(ListOf(std::move(value), Any())));
    }
    std::vector<Syntax> arguments = ListOf(std::move(value), Value());
    if (lexer_.Accept("escape")) arguments.push_back(Primary());
    return CallOf(name, offset, std::move(arguments));
  }

  Syntax Value() { return Binary(1); }

  Syntax Binary(int least_strength) {
    Syntax left = Unary();
    while (true) {
      const auto* found =
          std::ranges::find_if(kOperators, [&](const Operator& known) { return lexer_.Sees(known.spelling); });
      if (found == kOperators.end() || found->strength < least_strength) return left;
      const size_t offset = lexer_.Take().offset;
      left = CallOf(found->spelling, offset, ListOf(std::move(left), Binary(found->strength + 1)));
    }
  }

  Syntax Unary() {
    const size_t offset = Here();
    if (lexer_.Peek(1).kind != Kind::kNumeral && lexer_.Accept("-"))
      return CallOf("negative", offset, ListOf(Nested(&Parser::Unary)));
    if (lexer_.Accept("+")) return CallOf("positive", offset, ListOf(Nested(&Parser::Unary)));
    if (lexer_.Accept("~")) return CallOf("~", offset, ListOf(Nested(&Parser::Unary)));
    Syntax value = Primary();
    while (true) {
      const size_t at = Here();
      if (lexer_.Accept("::")) {
        value = CastOf(Syntax::Kind::kCast, std::move(value), ParseType(lexer_), at);
      } else if (lexer_.Accept(".")) {
        value = CallOf(".", at, ListOf(std::move(value), NameAsText()));
      } else if (lexer_.Accept("[")) {
        value = CallOf("[]", at, ListOf(std::move(value), Any()));
        lexer_.Expect("]");
      } else {
        return value;
      }
    }
  }

  bool SeesName() const { return lexer_.Peek().kind == Kind::kWord || lexer_.Peek().kind == Kind::kQuotedName; }

  Syntax NameAsText() {
    if (!SeesName()) lexer_.Unexpected("a name");
    const Token& name = lexer_.Take();
    return TextLiteral(name.text, name.offset);
  }

  Syntax Primary() {
    if (std::optional<Syntax> literal = ParseLiteral(lexer_)) return std::move(*literal);
    if (lexer_.Accept("(")) {
      Syntax inner = Any();
      lexer_.Expect(")");
      return inner;
    }
    if (lexer_.Sees("case")) return Case();
    if (!SeesName() || std::ranges::any_of(kReserved, [&](const char* word) { return lexer_.Sees(word); })) {
      lexer_.Unexpected("a column, a value or a function");
    }
    const Token& name = lexer_.Take();
    if (lexer_.Accept("(")) return Function(AsciiLower(name.text), name.offset);
    return {.kind = Syntax::Kind::kName, .offset = name.offset, .name = name.text};
  }

  Syntax Case() {
    const size_t offset = lexer_.Take().offset;
    std::vector<Syntax> parts;
    const bool has_subject = !lexer_.Sees("when");
    if (has_subject) parts.push_back(Any());
    lexer_.Expect("WHEN");
    do {
      parts.push_back(Any());
      lexer_.Expect("THEN");
      parts.push_back(Any());
    } while (lexer_.Accept("when"));
    parts.push_back(lexer_.Accept("else") ? Any() : Syntax{.offset = offset});
    lexer_.Expect("END");
    return CallOf(has_subject ? "case of" : "case when", offset, std::move(parts));
  }

  /// Parses the rest of a list, including the closing parenthesis.
  std::vector<Syntax> RestOfList(std::vector<Syntax> list) {
    while (lexer_.Accept(",")) list.push_back(Any());
    if (!lexer_.Accept(")")) lexer_.Unexpected("\",\" or \")\"");
    return list;
  }

  /// Parses a call after its opening parenthesis. Some functions have keywords between their arguments.
  Syntax Function(const std::string& name, size_t offset) {
    if (name == "cast" || name == "try_cast") {
      Syntax value = Any();
      lexer_.Expect("AS");
      Type type = ParseType(lexer_);
      lexer_.Expect(")");
      return CastOf(name == "cast" ? Syntax::Kind::kCast : Syntax::Kind::kTryCast, std::move(value), std::move(type),
                    offset);
    }
    if (name == "count" && lexer_.Accept("distinct")) return CallOf("count distinct", offset, RestOfList({Any()}));
    if (name == "count" && lexer_.Accept("*")) return CallOf(name, offset, RestOfList({}));
    if (lexer_.Accept(")")) return CallOf(name, offset, {});
    if (name == "trim") return Trim(offset);
    std::vector<Syntax> arguments;
    if (name == "extract") {
      arguments.push_back(lexer_.Peek().kind == Kind::kString ? Primary() : NameAsText());
      lexer_.Expect("FROM");
    }
    arguments.push_back(name == "position" ? Nested(&Parser::Value) : Any());
    if (name == "position" && lexer_.Accept("in")) arguments.push_back(Any());
    if ((name == "substring" || name == "substr") && lexer_.Accept("from")) {
      arguments.push_back(Any());
      if (lexer_.Accept("for")) arguments.push_back(Any());
    }
    arguments = RestOfList(std::move(arguments));
    if (arguments.size() == 3 && arguments[0].kind == Syntax::Kind::kName) {
      const bool adds = name == "timestampadd" || name == "dateadd" || name == "date_add";
      if (adds || name == "timestampdiff" || name == "datediff" || name == "date_diff") {
        arguments[0] = TextLiteral(arguments[0].name, arguments[0].offset);
        return CallOf(adds ? "timestampadd" : "timestampdiff", offset, std::move(arguments));
      }
    }
    return CallOf(name, offset, std::move(arguments));
  }

  /// Parses `trim([BOTH | LEADING | TRAILING] [characters] FROM text)`, or a trim with plain arguments.
  Syntax Trim(size_t offset) {
    std::string_view name = "trim";
    if (lexer_.Accept("leading")) {
      name = "ltrim";
    } else if (lexer_.Accept("trailing")) {
      name = "rtrim";
    } else {
      lexer_.Accept("both");
    }
    std::vector<Syntax> arguments;
    if (!lexer_.Sees("from")) arguments.push_back(Any());
    if (lexer_.Accept("from")) arguments.push_back(Any());
    return CallOf(name, offset, RestOfList(std::move(arguments)));
  }

  Lexer lexer_;
  size_t depth_ = 0;
};

}  // namespace

Syntax Parse(std::string_view expression) { return Parser(expression).Whole(); }

}  // namespace tieout::expr
