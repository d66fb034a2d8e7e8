#pragma once

#include "gpu-tidy/analysis/memory/Origins.h"

#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

/// What the spelling of one argument shows of the memory that it leads to.
struct PassedPointer {
  /// `p` for `p`, `p + 1` and `&p[1]`.
  const ValueDecl *name = nullptr;
  /// The variables that it is made from, and in turn their initializers'.
  llvm::SmallSetVector<const VarDecl *, 4> ingredients;
  /// For a record, the `name` of what each field starts as.
  llvm::SmallDenseMap<const FieldDecl *, const ValueDecl *> fields;

  /// The argument may be null.
  static PassedPointer of(const Expr *argument);
};

/// For two objects that one call's parameters lead to: it passes one array for both.
bool passesOneArray(Origin a, Origin b,
                    llvm::function_ref<PassedPointer(const ValueDecl &)> passedFor);

} // namespace clang::gputidy
