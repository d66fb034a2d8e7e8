#pragma once

#include <string>

namespace testing {

/// From the loosest to the tightest.
enum class Precedence : char {
  Conditional,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relation,
  Shift,
  Sum,
  Product,
  Unary,
  Postfix,
};

/// Holds every value of an integer. An unsigned one that may have wrapped is `Anything`.
struct Range {
  double lowest;
  double highest;

  bool isWithin(Range other) const { return lowest >= other.lowest && highest <= other.highest; }
};
constexpr Range Anything{-1e20, 1e20};

/// Source text with only the parentheses that it needs, since spare ones hide faults in rewriters.
struct Expression {
  std::string text;
  Range range = Anything;
  /// Whether it may be of an unsigned type after promotion.
  bool isUnsigned = false;
  Precedence precedence = Precedence::Postfix;

  /// As an operand that must bind at least this tightly.
  std::string at(Precedence needed) const { return precedence < needed ? "(" + text + ")" : text; }
};

struct IntegerType {
  std::string name;
  Range range;
  bool isUnsigned = false;
};

Expression unary(const std::string &sign, const Expression &operand);
Expression binary(const Expression &left, const std::string &sign, const Expression &right);
Expression conditional(const Expression &test, const Expression &yes, const Expression &no);
/// `text`, which holds or spells `value` converted to `type`.
Expression converted(const std::string &text, const IntegerType &type, const Expression &value);

} // namespace testing
