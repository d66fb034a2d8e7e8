#pragma once

#include "gpu-tidy/analysis/syntax/CallSite.h"
#include "gpu-tidy/analysis/syntax/SyntaxTree.h"
#include "gpu-tidy/analysis/syntax/Variables.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

struct Call {
  CallSite site;
  const FunctionDecl *caller;
};

/// Who calls or launches each of the user's functions, on either side, and the templates of
/// libraries on the way.
class CallGraph {
public:
  CallGraph(SyntaxTrees &trees, Variables &variables) : trees(trees), variables(variables) {}

  void add(const FunctionDecl &caller);
  /// For a value outside functions, such as a table of kernels or a default argument.
  void addInitializer(const Stmt &value);

  ArrayRef<Call> callsTo(const FunctionDecl &callee) const;
  /// Some code has a pointer to it, through which it may be called or launched unseen.
  bool isAddressTaken(const FunctionDecl &function) const {
    return addressed.contains(function.getCanonicalDecl());
  }
  /// The functions that take its address, with null for a value outside them.
  SmallVector<const FunctionDecl *, 1> takersOf(const FunctionDecl &function) const {
    return addressed.lookup(function.getCanonicalDecl());
  }
  /// Its address is taken, in a file that launches some kernel by its address.
  bool mayBeLaunchedUnseen(const FunctionDecl &kernel) const {
    return launchesByAddress && isAddressTaken(kernel);
  }
  /// `callsTo` may lack some of its calls, as the language makes them, or a pointer does.
  bool mayBeCalledUnseen(const FunctionDecl &function) const;
  /// Neither it nor any function on the way to it may be, so `kernelsUsing` has them all.
  bool areAllUsersInSight(const FunctionDecl &function) const;
  /// Some code may set the kernel's attributes, and so give it more shared memory.
  bool isConfigured(const FunctionDecl &kernel) const {
    return configured.contains(kernel.getCanonicalDecl()) || isAddressTaken(kernel);
  }
  /// The kernels whose code holds the function: itself, or those that call it at any depth.
  SmallVector<const FunctionDecl *> kernelsUsing(const FunctionDecl &function) const;

  ArrayRef<const FunctionDecl *> kernels() const { return allKernels; }
  /// It is a kernel, or one calls it at some depth.
  bool runsInKernel(const FunctionDecl &function);

private:
  void addCallsOf(const FunctionDecl &caller, SmallVectorImpl<const FunctionDecl *> &pending);
  llvm::SetVector<const FunctionDecl *> usersOf(const FunctionDecl &function) const;
  const FunctionDecl *kernelIn(const Expr &pointer);

  SyntaxTrees &trees;
  Variables &variables;
  llvm::DenseSet<const FunctionDecl *> added;
  std::vector<const FunctionDecl *> allKernels;
  llvm::SetVector<const FunctionDecl *> inKernels;
  llvm::DenseMap<const FunctionDecl *, std::vector<Call>> calls;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>> addressed;
  llvm::DenseSet<const FunctionDecl *> configured;
  bool launchesByAddress = false;
};

} // namespace clang::gputidy
