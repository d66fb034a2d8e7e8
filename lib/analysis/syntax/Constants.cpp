#include "gpu-tidy/analysis/syntax/Constants.h"

#include "gpu-tidy/support/SmallConstants.h"
#include "gpu-tidy/target/ThreadIndex.h"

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

std::optional<llvm::APSInt> integerConstantOf(const Expr &expr, const ASTContext &context) {
  if (const auto *literal = dyn_cast<IntegerLiteral>(&expr))
    return llvm::APSInt(literal->getValue(),
                        literal->getType()->isUnsignedIntegerOrEnumerationType());
  if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&expr);
      argument && argument->isPRValue())
    return integerConstantOf(*argument->getReplacement(), context);
  if (expr.isInstantiationDependent() || !expr.getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  if (auto small = smallConstantOf(expr, context))
    return small;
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
