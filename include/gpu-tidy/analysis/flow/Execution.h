#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

// When code runs, and whether it could run earlier.

/// The loops that must run for a node to be reached, outermost first.
using Preconditions = SmallVector<const Loop *, 2>;

/// Nothing when a condition or an early exit may keep control from the node in the first
/// iteration of `outer` and of the loops inside it.
std::optional<Preconditions> preconditionsOf(const Stmt &node, const Loop &outer,
                                             FunctionFacts &facts);
/// Likewise, with the caller's word on which loops surely run.
std::optional<Preconditions> preconditionsOf(const Stmt &node, const Loop &outer,
                                             FunctionFacts &facts,
                                             llvm::function_ref<bool(const Loop &)> surelyRuns);

/// Every iteration that goes round passes the node.
bool runsOnEveryIteration(const Stmt &node, const Loop &loop, FunctionFacts &facts);

/// After `from`, control goes straight to the end of the function or to `exit`, and not by
/// `avoided`.
bool leavesWithout(const Access &from, const Access &avoided, const CFGBlock *exit,
                   FunctionFacts &facts);

/// No way out of the loop leads to a read of what the plain local holds then.
bool isDeadAfter(const VarDecl &variable, const Loop &loop, FunctionFacts &facts);

/// Evaluating it at `position`, where the original might not have, could fault.
bool mayFault(const Expr &expr, Position position, FunctionFacts &facts);

/// The expression has the same value just before the statement as where it stands, and all that
/// it names is declared by then.
bool isAvailableAt(const Expr &expr, const Stmt &statement, FunctionFacts &facts);

} // namespace clang::gputidy
