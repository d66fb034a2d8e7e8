#pragma once

#include "gpu-tidy/analysis/values/Symbols.h"

#include "clang/AST/Expr.h"

namespace clang::gputidy {

/// From the loosest to the tightest.
enum class Precedence : std::uint8_t {
  Comma,
  Assignment,
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Spaceship,
  Shift,
  Additive,
  Multiplicative,
  PointerToMember,
  Prefix,
  Postfix,
};

Precedence precedenceOf(BinaryOperatorKind opcode);
/// Of the expression's text, whatever Clang has wrapped around it.
Precedence precedenceOf(const Expr &expr);
/// The loosest operand that needs no parentheses, not even to keep a compiler from warning.
Precedence precedenceOfOperand(BinaryOperatorKind opcode, bool isLeft);
/// The loosest that can stand in the expression's place without parentheses.
Precedence precedenceAt(const Expr &expr, const SyntaxTree &tree);
/// With nothing between them, the two would be read as other tokens.
bool wouldFuse(StringRef left, StringRef right);

/// An expression for a fix. Only CodeBuilder makes them.
struct Code {
  std::string text;
  Precedence precedence = Precedence::Postfix;
  /// Null where no later step needs it.
  QualType type;
  /// For an integer.
  Interval range = Interval::everything();
  /// It is written as a number, so arithmetic may fold it.
  bool isLiteral = false;
  /// Its last step may overflow or wrap.
  bool mayLeaveType = false;
  /// It names the very object that it replaces, so it can stand wherever that did.
  bool isSameObject = false;
  /// Integer arithmetic in it needed a cast, or it takes a variable from itself.
  bool isAwkward = false;
  /// Set for a plain copy.
  const Expr *original = nullptr;
  SmallVector<const Decl *, 2> variables;
  /// For a cast, its operand, which serves as well where the language converts it anyway.
  std::shared_ptr<const Code> uncast;

  bool is(Integer value) const { return isLiteral && range.lowest == value; }
  /// In parentheses if it binds more loosely than that.
  std::string within(Precedence loosest) const {
    return precedence < loosest ? "(" + text + ")" : text;
  }
};

} // namespace clang::gputidy
