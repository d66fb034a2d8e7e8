#pragma once

#include "gpu-tidy/analysis/values/Integer.h"
#include "gpu-tidy/program/CallGraph.h"
#include "gpu-tidy/program/PassedPointer.h"
#include "gpu-tidy/support/Limits.h"

#include "clang/AST/ExprCXX.h"

#include <array>

namespace clang::gputidy {

/// Along x, y and z. Each may be unknown.
using Extents = std::array<std::optional<Integer>, 3>;

/// One way in which the file starts a kernel. A launch in a wrapper is one for each call of the
/// wrapper, if it uses the wrapper's parameters.
struct Launch {
  struct Argument {
    std::optional<Integer> constant;
    PassedPointer pointer;
    /// The host's variable that an allocator has set, if the pointer lies in its memory. Two such
    /// variables are two allocations.
    const VarDecl *allocation = nullptr;
    /// It may not be where its allocation starts.
    bool mayBeOffset = true;
  };
  struct Condition {
    const Expr *test;
    bool holds;
  };

  struct Case {
    const Expr *selector;
    const Expr *value;
  };

  const CUDAKernelCallExpr *expr = nullptr;
  const FunctionDecl *caller = nullptr;
  /// The calls that lead to it, from the nearest outwards.
  SmallVector<Call, 2> wrappers;
  Extents grid;
  Extents block;
  std::optional<Integer> dynamicSharedBytes;
  /// In the order of the parameters.
  std::vector<Argument> arguments;
  /// Of the host's `if` statements around it and around those calls, or that leave before them.
  SmallVector<Condition, 2> conditions;
  /// Of each `switch` on the way in which one label alone leads to it.
  SmallVector<Case, 0> cases;

  /// These three are null where it did not parse.
  const Expr *gridArgument() const;
  const Expr *blockArgument() const;
  const Expr *sharedBytesArgument() const;
  /// The argument at that position is a null pointer as written.
  bool passesNull(unsigned position) const;
  /// Null if the launch lacks it.
  const Argument *argumentFor(const ValueDecl &parameter) const;
};

struct KernelLaunches {
  enum class Coverage : std::uint8_t {
    /// The file has none, or may start the kernel through a pointer.
    Some,
    /// They are all that this file makes. Another may have its own.
    AllInFile,
    All,
  };
  std::vector<Launch> all;
  Coverage coverage = Coverage::Some;
};

/// The one reader of launches.
class Launches {
public:
  Launches(const CallGraph &calls, SyntaxTrees &trees, Variables &variables)
      : calls(calls), trees(trees), variables(variables) {}

  /// Empty for a function that is no kernel.
  const KernelLaunches &of(const FunctionDecl &kernel);
  /// From `__launch_bounds__`.
  std::optional<Integer> mostThreadsOf(const FunctionDecl &kernel);

private:
  bool isMoved(const VarDecl &holder);
  void read(const Call &start, const FunctionDecl &kernel, KernelLaunches &found);

  const CallGraph &calls;
  SyntaxTrees &trees;
  Variables &variables;
  llvm::DenseMap<const VarDecl *, bool> moved;
  std::map<const FunctionDecl *, KernelLaunches> known;
};

} // namespace clang::gputidy
