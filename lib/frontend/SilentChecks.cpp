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

} // namespace clang::gputidy
