#include "Expression.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace testing {

static Precedence precedenceOf(const std::string &sign) {
  using enum Precedence;
  static const std::map<std::string, Precedence> table = {
      {"||", Or},       {"&&", And},      {"|", BitOr},    {"^", BitXor},   {"&", BitAnd},
      {"==", Equality}, {"!=", Equality}, {"<", Relation}, {">", Relation}, {"<=", Relation},
      {">=", Relation}, {"<<", Shift},    {">>", Shift},   {"+", Sum},      {"-", Sum},
      {"*", Product},   {"/", Product},   {"%", Product}};
  return table.at(sign);
}

static Range productOf(Range a, Range b) {
  auto [lowest, highest] = std::minmax(
      {a.lowest * b.lowest, a.lowest * b.highest, a.highest * b.lowest, a.highest * b.highest});
  return {lowest, highest};
}

static Range rangeOf(Range a, const std::string &sign, Range b, bool isUnsigned) {
  bool areNatural = a.lowest >= 0 && b.lowest >= 0;
  if (sign == "+")
    return {a.lowest + b.lowest, a.highest + b.highest};
  if (sign == "-")
    return {a.lowest - b.highest, a.highest - b.lowest};
  if (sign == "*")
    return productOf(a, b);
  if (sign == "<<")
    return productOf(a, {1, std::exp2(std::min(b.highest, 64.0))});
  if (sign == "&")
    return b.lowest >= 0 ? Range{0, b.highest} : a.lowest >= 0 ? Range{0, a.highest} : Anything;
  if (sign == "|" || sign == "^")
    return areNatural ? Range{0, a.highest + b.highest} : Anything;
  if (isUnsigned && !areNatural)
    return Anything;
  if (sign == "%" && b.lowest >= 0)
    return {a.lowest < 0 ? -b.highest : 0, b.highest};
  // What is left only shrinks its left operand.
  double size = std::max(-a.lowest, a.highest);
  return {areNatural ? 0 : -size, size};
}

static Expression settled(Expression result) {
  if (!result.range.isWithin(Anything) || (result.isUnsigned && result.range.lowest < 0))
    result.range = Anything;
  return result;
}

Expression unary(const std::string &sign, const Expression &operand) {
  std::string inner = operand.at(Precedence::Unary);
  // Two signs must not fuse into `--` or `++`.
  std::string text = inner.starts_with(sign) ? sign + "(" + inner + ")" : sign + inner;
  auto [lowest, highest] = operand.range;
  Range range = sign == "!"   ? Range{0, 1}
                : sign == "-" ? Range{-highest, -lowest}
                : sign == "~" ? Range{-highest - 1, -lowest - 1}
                              : operand.range;
  return settled({text, range, operand.isUnsigned && sign != "!", Precedence::Unary});
}

Expression binary(const Expression &left, const std::string &sign, const Expression &right) {
  using enum Precedence;
  Precedence precedence = precedenceOf(sign);
  auto tighter = static_cast<Precedence>(static_cast<int>(precedence) + 1);
  // Clang rejects a chain of comparisons.
  std::string text =
      left.at(precedence == Relation ? tighter : precedence) + " " + sign + " " + right.at(tighter);
  if (precedence == Or || precedence == And || precedence == Equality || precedence == Relation)
    return {text, {0, 1}, false, precedence};
  bool isUnsigned = left.isUnsigned || (right.isUnsigned && precedence != Shift);
  return settled(
      {text, rangeOf(left.range, sign, right.range, isUnsigned), isUnsigned, precedence});
}

Expression conditional(const Expression &test, const Expression &yes, const Expression &no) {
  return settled(
      {test.at(Precedence::Or) + " ? " + yes.text + " : " + no.text,
       {std::min(yes.range.lowest, no.range.lowest), std::max(yes.range.highest, no.range.highest)},
       yes.isUnsigned || no.isUnsigned,
       Precedence::Conditional});
}

Expression converted(const std::string &text, const IntegerType &type, const Expression &value) {
  if (value.range.isWithin(type.range))
    return {text, value.range, type.isUnsigned};
  return {text, type.isUnsigned ? Anything : type.range, type.isUnsigned};
}

} // namespace testing
