#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/FoldingSet.h"

namespace clang::gputidy {

/// Equal for expressions that do the same to the same declarations, in every instantiation and
/// whatever the values of their macros.
llvm::FoldingSetNodeID identityOf(const Expr &expr, const ASTContext &context);

inline bool isSameExpression(const Expr &a, const Expr &b, const ASTContext &context) {
  return identityOf(a, context) == identityOf(b, context);
}

} // namespace clang::gputidy
