// The part of Terms that knows what the operators do.
#include "gpu-tidy/prove/Terms.h"

#include "clang/AST/ASTContext.h"

#include <bit>

namespace clang::gputidy {

using Kind = Symbol::Kind;

/// `i + 0xffffffffu` is `i - 1`.
static Polynomial nearestZero(const Polynomial &value, IntegerType type) {
  auto number = value.constant();
  return number && *number >= Integer(1) << (type.width - 1) ? *number - (Integer(1) << type.width)
                                                             : value;
}

/// Only what is meant to wrap does: a number, a narrow type, or a hash's product.
Polynomial Terms::fitted(const Polynomial &value, IntegerType type) {
  constexpr unsigned HashBits = 6;
  bool wraps = value.constant() || type.width < 32 ||
               llvm::any_of(
                   value.terms(),
                   [&](const Polynomial::Term &it) {
                     return !type.isSigned && !it.factors.empty() &&
                            magnitude(it.coefficient) >> (type.width - HashBits) != 0;
                   });
  return wraps ? table.wrap(value, type) : value;
}

/// For an operator that can tell a negative number from a huge one.
Polynomial Terms::exact(const Polynomial &value, IntegerType type) {
  return !type.isSigned && !has(value, Role::Open) && rangeOf(value).lowest < 0
             ? table.wrap(value, type)
             : value;
}

Polynomial Terms::quotient(const Polynomial &a, Integer divisor, IntegerType type) {
  Polynomial whole = a.isKnown() ? divideRoundingDown(a.constantTerm(), divisor) : a;
  for (const Polynomial::Term &term : a.terms())
    if (!term.factors.empty() && term.coefficient % divisor == 0) {
      Polynomial product = term.coefficient / divisor;
      for (SymbolId id : term.factors)
        product = product * Polynomial::of(id);
      whole += product;
    }
  Polynomial rest = a - whole * divisor;
  Interval range = rangeOf(rest);
  Integer least = divideRoundingDown(range.lowest, divisor);
  if (least == divideRoundingDown(range.highest, divisor))
    return whole + least;
  if (range.lowest < 0 && std::has_single_bit(std::uint64_t(divisor)))
    return whole + table.apply(Kind::ShiftedRight, rest,
                               Integer(std::countr_zero(std::uint64_t(divisor))),
                               {type.width, true});
  least = std::min<Integer>(least, 0);
  return whole + least + table.apply(Kind::Quotient, rest - least * divisor, divisor, {64, false});
}

Polynomial Terms::remainder(const Polynomial &a, Integer divisor, IntegerType type) {
  Polynomial rest = a - quotient(a, divisor, type) * divisor;
  for (SymbolId id : rest.symbols()) {
    const Symbol &symbol = table[id];
    if (symbol.operands.size() != 2 || !(rest + Polynomial::of(id) * divisor == symbol.operands[0]))
      continue;
    // One symbol has a tighter range than the difference.
    if (symbol.kind == Kind::Quotient && symbol.operands[1] == divisor)
      return table.apply(Kind::Remainder, symbol.operands[0], divisor, {64, false});
    if (symbol.kind == Kind::ShiftedRight)
      return table.apply(Kind::And, symbol.operands[0], divisor - 1, type);
  }
  return rest;
}

Polynomial Terms::divided(Kind kind, const Polynomial &a, const Polynomial &b, IntegerType type) {
  Polynomial dividend = exact(a, type);
  auto divisor = b.constant();
  if (divisor > 0 && rangeOf(dividend).lowest >= 0)
    return kind == Kind::Quotient ? quotient(dividend, *divisor, type)
                                  : remainder(dividend, *divisor, type);
  return divisor == 0 ? Polynomial::unknown() : table.apply(kind, dividend, b, type);
}

Polynomial Terms::masked(const Polynomial &a, Integer bits, IntegerType type) {
  constexpr int MostEdges = 6;
  bits = nearestZero(bits, type).constantTerm();
  if (bits < 0)
    return a - masked(a, -1 - bits, type);
  auto rest = static_cast<std::uint64_t>(bits);
  if (std::popcount(rest ^ (rest << 1)) > MostEdges)
    return table.apply(Kind::And, a, bits, type);
  Polynomial sum;
  while (rest != 0) {
    Integer lowest = Integer(1) << std::countr_zero(rest);
    Integer span = Integer(1) << std::countr_one(rest >> std::countr_zero(rest));
    sum += remainder(quotient(a, lowest, type), span, type) * lowest;
    rest -= (span - 1) * lowest;
  }
  return sum;
}

Polynomial Terms::bitwise(Kind kind, const Polynomial &a, Integer bits, IntegerType type) {
  Polynomial common = masked(a, bits, type);
  if (kind == Kind::And)
    return common;
  return a + nearestZero(bits, type) - common * (kind == Kind::Or ? 1 : 2);
}

Polynomial Terms::compute(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b,
                          QualType type) {
  auto integer = integerType(type);
  if (type->isPointerType())
    return arithmetic(opcode, a, nearestZero(b, {64, false}), type);
  if (!integer)
    return derived(opcode, {a, b}, type);
  auto shift = b.constant() >= 0 && b.constant() < integer->width ? b.constant() : std::nullopt;
  switch (opcode) {
  case BO_Add:
    return fitted(nearestZero(a, *integer) + nearestZero(b, *integer), *integer);
  case BO_Sub:
    return fitted(nearestZero(a, *integer) - nearestZero(b, *integer), *integer);
  case BO_Mul:
    return fitted(nearestZero(a, *integer) * nearestZero(b, *integer), *integer);
  case BO_Shl:
    return fitted(a * table.apply(Kind::PowerOfTwo, 1, b, *integer), *integer);
  case BO_Div:
  case BO_Rem:
    return divided(opcode == BO_Div ? Kind::Quotient : Kind::Remainder, a, b, *integer);
  case BO_Shr:
    return shift ? quotient(exact(a, *integer), Integer(1) << *shift, *integer)
                 : table.apply(Kind::ShiftedRight, exact(a, *integer), b, *integer);
  default:
    break;
  }
  Kind kind = opcode == BO_Or ? Kind::Or : Kind::Xor;
  if (opcode == BO_And)
    kind = Kind::And;
  if (auto bits = b.constant() ? b.constant() : a.constant())
    return fitted(bitwise(kind, b.constant() ? a : b, *bits, *integer), *integer);
  // As in `row << 4 | column`, no bit is set on both sides.
  for (auto [high, low] : {std::pair(&a, &b), std::pair(&b, &a)})
    if (Integer unit = high->commonDivisor() & -high->commonDivisor();
        Interval{0, unit - 1}.contains(rangeOf(*low)))
      return kind == Kind::And ? Polynomial() : a + b;
  if (Interval{0, 1}.contains(rangeOf(a)) && Interval{0, 1}.contains(rangeOf(b)) &&
      kind != Kind::Xor) {
    Guard left = guards.test(BO_NE, a, 0);
    Guard right = guards.test(BO_NE, b, 0);
    return flag(kind == Kind::And ? guards.both(left, right) : guards.either(left, right));
  }
  return table.apply(kind, a, b, *integer);
}

Polynomial Terms::convert(const Polynomial &value, QualType from, QualType to) {
  if (to->isBooleanType())
    return from->isBooleanType() ? value : flag(relation(BO_NE, value, 0, from));
  auto integer = integerType(to);
  if (integer && integerType(from))
    return fitted(value, *integer);
  if ((from->isPointerType() && to->isPointerType()) ||
      (from->isRealFloatingType() && to->isRealFloatingType()) || value == 0)
    return value;
  if (value.constant() && integerType(from) && to->isRealFloatingType())
    return real(static_cast<double>(*value.constant()));
  // An address that has been a number is of no known object.
  return to->isPointerType() ? opaque(to, rolesOf(value)) : derived(CK_BitCast, value, to);
}

Guard Terms::isLess(const Polynomial &a, const Polynomial &b, IntegerType type) {
  auto isHuge = [&](const Polynomial &it) {
    return !type.isSigned && has(it, Role::Index) ? guards.test(BO_LT, it, 0) : Never;
  };
  return guards.both(guards.negated(isHuge(a)), guards.either(isHuge(b), guards.test(BO_LT, a, b)));
}

Guard Terms::relation(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b,
                      QualType type) {
  if (opcode == BO_GT || opcode == BO_LE)
    return relation(BinaryOperator::reverseComparisonOp(opcode), b, a, type);
  if (opcode == BO_GE || opcode == BO_NE)
    return guards.negated(relation(BinaryOperator::negateComparisonOp(opcode), a, b, type));
  if (auto integer = integerType(type)) {
    if (opcode == BO_LT)
      return isLess(a, b, *integer);
    return guards.test(BO_EQ, rangeOf(b).lowest < 0 ? nearestZero(a, *integer) : a,
                       rangeOf(a).lowest < 0 ? nearestZero(b, *integer) : b);
  }
  if (type->isPointerType() && !has(a - b, Role::Object))
    return guards.test(opcode, a, b);
  return guards.test(BO_GT, derived(opcode, {a, b}, context.BoolTy), 0);
}

Polynomial Terms::extreme(Kind kind, const Polynomial &a, const Polynomial &b, QualType type) {
  auto integer = integerType(type);
  return integer ? table.apply(kind, exact(a, *integer), exact(b, *integer), {64, true})
                 : derived(llvm::to_underlying(kind), {a, b}, type);
}

} // namespace clang::gputidy
