// Clang looks through each expression for warnings even when they are off, for a twentieth of the
// time that templates take.
#include "gpu-tidy/support/Wrap.h"

#include "clang/Sema/Sema.h"

namespace clang::gputidy {

GPU_TIDY_WRAP(void, CheckExpression,
              "_ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb", Sema *sema,
              Expr *expr, SourceLocation location, bool isConstexpr) {
  if (!sema->getDiagnostics().getIgnoreAllWarnings())
    realCheckExpression(sema, expr, location, isConstexpr);
}

GPU_TIDY_WRAP(void, CheckOperand, "_ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprE", Sema *sema,
              const Expr *expr) {
  if (!sema->getDiagnostics().getIgnoreAllWarnings())
    realCheckOperand(sema, expr);
}

GPU_TIDY_WRAP(void, CheckOffset,
              "_ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprES3_PKNS_18ArraySubscriptExprEbb",
              Sema *sema, const Expr *base, const Expr *index, const ArraySubscriptExpr *whole,
              bool mayPassEnd, bool isNegated) {
  if (!sema->getDiagnostics().getIgnoreAllWarnings())
    realCheckOffset(sema, base, index, whole, mayPassEnd, isNegated);
}

GPU_TIDY_WRAP(void, CheckUnused, "_ZN5clang4Sema24DiagnoseUnusedExprResultEPKNS_4StmtEj",
              Sema *sema, const Stmt *stmt, unsigned warning) {
  if (!sema->getDiagnostics().getIgnoreAllWarnings())
    realCheckUnused(sema, stmt, warning);
}

static bool isOnEveryTarget(const Type &type) {
  return isa<PointerType, RecordType>(type) || type.isSpecificBuiltinType(BuiltinType::Int) ||
         type.isSpecificBuiltinType(BuiltinType::UInt) ||
         type.isSpecificBuiltinType(BuiltinType::Long) ||
         type.isSpecificBuiltinType(BuiltinType::Bool) ||
         type.isSpecificBuiltinType(BuiltinType::Float);
}

GPU_TIDY_WRAP(void, CheckType,
              "_ZN5clang4Sema16checkTypeSupportENS_8QualTypeENS_14SourceLocationEPNS_9ValueDeclE",
              Sema *sema, QualType type, SourceLocation location, ValueDecl *decl) {
  if (type.isNull() || !isOnEveryTarget(*type.getCanonicalType()))
    realCheckType(sema, type, location, decl);
}

} // namespace clang::gputidy
