#include "gpu-tidy/analysis/syntax/Constants.h"

namespace clang::gputidy {

/// A glance shows that the value depends on a variable. Clang's evaluator takes long to find that
/// out.
static bool readsVariable(const Expr &value, unsigned levels = 4) {
  const Expr &expr = *value.IgnoreParenImpCasts();
  if (!expr.getType()->isArithmeticType() || levels == 0)
    return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
    return isa<VarDecl>(name->getDecl()) && !name->getType().isConstQualified() &&
           !name->getDecl()->getType()->isReferenceType();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr))
    return readsVariable(*element->getIdx(), levels - 1);
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  return binary && binary->getOpcode() <= BO_Or && !binary->isPtrMemOp() &&
         (readsVariable(*binary->getLHS(), levels - 1) ||
          readsVariable(*binary->getRHS(), levels - 1));
}

std::optional<llvm::APSInt> integerConstantOf(const Expr &expr, const ASTContext &context) {
  Expr::EvalResult result;
  if (expr.isInstantiationDependent() || !expr.getType()->isIntegralOrEnumerationType() ||
      readsVariable(expr) || !expr.EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt();
}

bool isConstant(const Expr &expr, const ASTContext &context) {
  return !expr.isInstantiationDependent() && !(expr.isPRValue() && readsVariable(expr)) &&
         expr.isEvaluatable(context);
}

} // namespace clang::gputidy
