#include "gpu-tidy/support/SmallConstants.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

constexpr unsigned MostLevels = 8;

static std::optional<std::int64_t> resultOf(BinaryOperatorKind operation, std::int64_t a,
                                            std::int64_t b) {
  switch (operation) {
  case BO_Add:
    return a + b;
  case BO_Sub:
    return a - b;
  case BO_Mul:
    return a * b;
  case BO_Div:
    return b == 0 ? std::nullopt : std::optional(a / b);
  case BO_Rem:
    return b == 0 ? std::nullopt : std::optional(a % b);
  case BO_LT:
    return a < b;
  case BO_GT:
    return a > b;
  case BO_LE:
    return a <= b;
  case BO_GE:
    return a >= b;
  case BO_EQ:
    return a == b;
  case BO_NE:
    return a != b;
  default:
    return std::nullopt;
  }
}

static std::optional<std::int64_t> valueOf(const Expr &whole, unsigned levels) {
  const Expr &expr = *whole.IgnoreParens();
  const auto *type = expr.getType()->getAs<BuiltinType>();
  if (levels == 0 || !type ||
      !llvm::is_contained({BuiltinType::Int, BuiltinType::UInt, BuiltinType::Long,
                           BuiltinType::ULong, BuiltinType::Bool},
                          type->getKind()))
    return std::nullopt;
  std::optional<std::int64_t> value;
  if (const auto *literal = dyn_cast<IntegerLiteral>(&expr)) {
    value = literal->getValue().trySExtValue();
  } else if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&expr)) {
    value = valueOf(*argument->getReplacement(), levels - 1);
  } else if (const auto *name = dyn_cast<DeclRefExpr>(&expr)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (const APValue *known =
            variable && variable->isConstexpr() && !expr.getType().isVolatileQualified()
                ? variable->getEvaluatedValue()
                : nullptr;
        known && known->isInt())
      value = known->getInt().tryExtValue();
  } else if (const auto *conversion = dyn_cast<ImplicitCastExpr>(&expr)) {
    if (llvm::is_contained({CK_LValueToRValue, CK_IntegralCast}, conversion->getCastKind()) &&
        (type->getKind() != BuiltinType::Bool || conversion->getCastKind() == CK_LValueToRValue))
      value = valueOf(*conversion->getSubExpr(), levels - 1);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(&expr)) {
    if (auto left = valueOf(*binary->getLHS(), levels - 1))
      if (auto right = valueOf(*binary->getRHS(), levels - 1))
        value = resultOf(binary->getOpcode(), *left, *right);
  }
  return value >= 0 && value <= INT_MAX ? value : std::nullopt;
}

std::optional<llvm::APSInt> smallConstantOf(const Expr &expr, const ASTContext &context) {
  auto value = expr.isInstantiationDependent() ? std::nullopt : valueOf(expr, MostLevels);
  return value ? std::optional(context.MakeIntValue(*value, expr.getType())) : std::nullopt;
}

} // namespace clang::gputidy
