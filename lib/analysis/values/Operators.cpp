#include "gpu-tidy/analysis/values/Operators.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

using Kind = Symbol::Kind;

Comparison Comparison::negated() const {
  if (kind == Kind::NotNegative)
    return {kind, Polynomial(-1) - slack};
  return {kind == Kind::Zero ? Kind::NotZero : Kind::Zero, slack};
}

std::optional<Integer> Operators::sizeOf(QualType type) const {
  if (type.isNull() || type->isDependentType() || type->isIncompleteType() ||
      type->isFunctionType() || type->isUndeducedType() || !type->isConstantSizeType())
    return std::nullopt;
  return context.getTypeSizeInChars(type).getQuantity();
}

std::optional<IntegerType> Operators::integerType(QualType type) const {
  return IntegerType::of(type, context);
}

Polynomial Operators::converted(const Polynomial &value, QualType type) {
  if (type->isPointerType())
    return value;
  auto integer = integerType(type);
  return integer && !type->isBooleanType() ? table.wrap(value, *integer) : Polynomial::unknown();
}

Polynomial Operators::scaled(const Polynomial &count, QualType element) {
  auto size = sizeOf(element);
  return size ? count * *size : Polynomial::unknown();
}

Polynomial Operators::arithmetic(BinaryOperatorKind opcode, const Polynomial &a,
                                 const Polynomial &b, QualType type) {
  if (type->isPointerType())
    return a + scaled(opcode == BO_Sub ? b * -1 : b, type->getPointeeType());
  auto integer = integerType(type);
  if (!integer)
    return Polynomial::unknown();
  // Where signed overflow is undefined, a defined program has none. `<<` may reach the sign bit.
  bool wraps =
      !integer->isSigned || opcode == BO_Shl || context.getLangOpts().isSignedOverflowDefined();
  auto result = [&](const Polynomial &exact) {
    return wraps ? table.wrap(exact, *integer) : exact;
  };
  switch (opcode) {
  case BO_Add:
    return result(a + b);
  case BO_Sub:
    return result(a - b);
  case BO_Mul:
    return result(a * b);
  case BO_Shl: {
    auto shift = b.constant();
    if (shift && *shift >= 0 && *shift < integer->width)
      return result(a * (Integer(1) << *shift));
    return result(a * table.apply(Kind::PowerOfTwo, 1, b, *integer));
  }
  case BO_Div:
    return table.apply(Kind::Quotient, a, b, *integer);
  case BO_Rem:
    return table.apply(Kind::Remainder, a, b, *integer);
  case BO_Shr:
    return table.apply(Kind::ShiftedRight, a, b, *integer);
  case BO_And:
    return table.apply(Kind::And, a, b, *integer);
  default:
    return Polynomial::unknown();
  }
}

Comparison Operators::compare(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b) {
  Polynomial excess = a - b;
  switch (opcode) {
  case BO_LT:
    return Comparison{Comparison::Kind::NotNegative, excess * -1 - 1};
  case BO_LE:
    return Comparison{Comparison::Kind::NotNegative, excess * -1};
  case BO_GT:
    return Comparison{Comparison::Kind::NotNegative, excess - 1};
  case BO_GE:
    return Comparison{Comparison::Kind::NotNegative, excess};
  case BO_NE:
    return Comparison{Comparison::Kind::NotZero, excess};
  default:
    return Comparison{Comparison::Kind::Zero, excess};
  }
}

} // namespace clang::gputidy
