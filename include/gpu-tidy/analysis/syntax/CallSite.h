#pragma once

#include "clang/AST/Expr.h"

namespace clang::gputidy {

/// A call or construction, with its arguments lined up with the callee's parameters.
struct CallSite {
  const Expr *expr = nullptr;
  const FunctionDecl *callee = nullptr;
  const Expr *object = nullptr;
  ArrayRef<const Expr *> arguments;

  static std::optional<CallSite> of(const Stmt &stmt);

  /// What this call passes for a parameter, or for `this` when `parameter` is the method.
  const Expr *argumentFor(const ValueDecl &parameter) const;
};

} // namespace clang::gputidy
