#include "gpu-tidy/analysis/syntax/Constants.h"

#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

static bool isSetAtRunTime(const VarDecl &constant) {
  const Expr *value = constant.getInit();
  return isa<ParmVarDecl>(constant) ||
         (constant.hasLocalStorage() && value && !value->isInstantiationDependent() &&
          !constant.evaluateValue());
}

/// A glance shows that the value depends on a variable. Clang's evaluator takes long to find that
/// out.
static bool readsVariable(const Expr &value, unsigned levels = 4) {
  const Expr &expr = *value.IgnoreParenImpCasts();
  if (!expr.getType()->isArithmeticType() || levels == 0)
    return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    return variable && !variable->getType()->isReferenceType() &&
           (!name->getType().isConstQualified() || isSetAtRunTime(*variable));
  }
  if (threadIndexOf(expr))
    return true;
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr))
    return readsVariable(*element->getIdx(), levels - 1);
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  return binary && binary->getOpcode() <= BO_Or && !binary->isPtrMemOp() &&
         (readsVariable(*binary->getLHS(), levels - 1) ||
          readsVariable(*binary->getRHS(), levels - 1));
}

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

/// Plain arithmetic on tile sizes, which is most of what a template's constants are. Every step
/// stays from 0 to `INT_MAX`, where all types of 32 bits or more agree. Otherwise nothing.
static std::optional<std::int64_t> smallValueOf(const Expr &whole, unsigned levels = 8) {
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
    value = smallValueOf(*argument->getReplacement(), levels - 1);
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
      value = smallValueOf(*conversion->getSubExpr(), levels - 1);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(&expr)) {
    if (auto left = smallValueOf(*binary->getLHS(), levels - 1))
      if (auto right = smallValueOf(*binary->getRHS(), levels - 1))
        value = resultOf(binary->getOpcode(), *left, *right);
  }
  return value >= 0 && value <= INT_MAX ? value : std::nullopt;
}

std::optional<llvm::APSInt> integerConstantOf(const Expr &expr, const ASTContext &context) {
  if (const auto *literal = dyn_cast<IntegerLiteral>(&expr))
    return llvm::APSInt(literal->getValue(),
                        literal->getType()->isUnsignedIntegerOrEnumerationType());
  if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&expr);
      argument && argument->isPRValue())
    return integerConstantOf(*argument->getReplacement(), context);
  if (expr.isInstantiationDependent() || !expr.getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  if (auto small = smallValueOf(expr))
    return context.MakeIntValue(*small, expr.getType());
  Expr::EvalResult result;
  if (readsVariable(expr) || !expr.EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt();
}

bool isConstant(const Expr &expr, const ASTContext &context) {
  return !expr.isInstantiationDependent() && !(expr.isPRValue() && readsVariable(expr)) &&
         expr.isEvaluatable(context);
}

} // namespace clang::gputidy
