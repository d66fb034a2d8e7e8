#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace clang::gputidy {

/// The expressions of a function template that depend on its arguments. They are known by their
/// place in the source, which every instantiation shares.
class DependentExpressions {
public:
  explicit DependentExpressions(const FunctionDecl &pattern);

  bool isEmpty() const { return isTypeDependent.empty(); }
  bool hasTypeOf(const Expr &expr) const { return isTypeDependent.lookup(placeOf(expr)); }
  bool hasValueOf(const Expr &expr) const { return isTypeDependent.contains(placeOf(expr)); }

  /// A pack repeats code that names other variables, so one place stands for several expressions.
  bool repeatsCode() const { return expandsCode; }

private:
  using Place = std::pair<SourceLocation, SourceLocation>;

  static Place placeOf(const Expr &expr) { return {expr.getBeginLoc(), expr.getEndLoc()}; }

  llvm::DenseMap<Place, bool> isTypeDependent;
  bool expandsCode = false;
};

} // namespace clang::gputidy
