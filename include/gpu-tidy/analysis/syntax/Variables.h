#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

#include "llvm/ADT/DenseSet.h"

namespace clang::gputidy {

/// What its function, lambdas included, does with each local variable anywhere.
class Variables {
public:
  explicit Variables(SyntaxTrees &trees) : trees(trees) {}

  /// Some pointer or reference to the local variable exists.
  bool isAddressTaken(const VarDecl &variable) { return usesOf(variable).isAddressTaken; }
  bool isCapturedByReference(const VarDecl &variable) { return usesOf(variable).isCaptured; }
  bool isUsedInLambda(const VarDecl &variable) { return usesOf(variable).isUsedInLambda; }
  /// A lambda names it, or its own copy, as something that it may write to.
  bool isChangedInLambda(const VarDecl &variable) { return usesOf(variable).isChangedInLambda; }
  /// It, or a part of it, may be assigned after its initialization.
  bool isEverChanged(const VarDecl &variable);
  /// By a plain, compound or stepping assignment that names it.
  bool isAssigned(const VarDecl &variable) { return usesOf(variable).isAssigned; }
  /// The right side of each plain assignment.
  SmallVector<const Expr *, 1> valuesAssignedTo(const VarDecl &variable) {
    return usesOf(variable).assignedValues;
  }

private:
  struct Uses {
    SmallVector<const Expr *, 1> assignedValues;
    bool isAddressTaken = false;
    bool isCaptured = false;
    bool isAssigned = false;
    bool isUsedInLambda = false;
    bool isChangedInLambda = false;
  };

  /// Valid until the next call.
  const Uses &usesOf(const VarDecl &variable);
  Uses &entryFor(const VarDecl &variable);
  void scan(const FunctionDecl &function);

  SyntaxTrees &trees;
  llvm::DenseSet<const FunctionDecl *> scanned;
  llvm::DenseMap<const VarDecl *, Uses> uses;
};

} // namespace clang::gputidy
