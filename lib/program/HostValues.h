#pragma once

#include "gpu-tidy/analysis/values/Evaluator.h"
#include "gpu-tidy/program/LaunchTerms.h"

namespace clang::gputidy {

/// The values of host code along one chain of calls. It follows a variable only where a glance
/// shows its latest value, since host functions are too large and too many to analyse like kernels.
class HostValues final : public Evaluator {
public:
  /// With `shared`, a variable whose value cannot be followed is one symbol at all its uses.
  HostValues(ASTContext &context, ArrayRef<Call> wrappers, SyntaxTrees &trees, Variables &variables,
             Symbols *shared = nullptr)
      : Evaluator(context, shared), wrappers(wrappers), trees(trees), variables(variables),
        namesVariables(shared != nullptr) {}

  /// Of a `dim3`.
  ExtentTerms extentsOf(const Expr &size);
  /// Up to the end of the pointer's allocation.
  Polynomial bytesFrom(const Expr &pointer);
  /// The variable that an allocator has set, if the pointer is that plus a distance.
  const VarDecl *allocationOf(const Expr &pointer);
  /// Some answer so far needed a parameter of the function, which no wrapper's call gives.
  bool needsCallerOf(const FunctionDecl &function) const { return open.contains(&function); }

  Polynomial addressOf(const Expr &lvalue) override;

private:
  /// The assignments to the variable or its members that surely come before `use`, in order.
  /// Nothing if anything else may change it before then.
  std::optional<SmallVector<const Expr *, 1>> assignmentsBefore(const Expr &use,
                                                                const VarDecl &variable);
  const Expr *firstValueOf(const VarDecl &variable);
  ExtentTerms extentsHeldBy(const Expr &use, const VarDecl &variable);
  const CallExpr *allocatorOf(const VarDecl &pointer);

  Polynomial heldBy(const Expr &lvalue) override;
  Polynomial heldBefore(const UnaryOperator & /*step*/) override { return Polynomial::unknown(); }
  Polynomial storedIn(const Expr & /*lvalue*/) override { return Polynomial::unknown(); }
  Polynomial addressOfThis(const CXXThisExpr & /*self*/) override { return Polynomial::unknown(); }
  Position positionOf(const Expr & /*expr*/) override { return {}; }

  ArrayRef<Call> wrappers;
  SyntaxTrees &trees;
  Variables &variables;
  bool namesVariables;
  llvm::SmallPtrSet<const DeclContext *, 2> open;
};

/// Its arguments are the three extents.
bool isDim3(const CXXConstructExpr &construction);

} // namespace clang::gputidy
