#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"
#include "gpu-tidy/analysis/syntax/CallSite.h"
#include "gpu-tidy/target/ThreadIndex.h"

// Values that reach a variable through a record, a table or a callee.

namespace clang::gputidy {

/// For a field or constant element of a local that never changes, what its declaration gives it.
const Expr *initializerOfPart(const Expr &lvalue, FunctionFacts &facts);

/// For an axis of a local copy of `threadIdx` or its kin.
std::optional<ThreadIndex> threadIndexCopiedTo(const Expr &lvalue, FunctionFacts &facts);

/// The value that a callee always assigns to its reference to the variable, and nothing else.
const Expr *valueAssignedBy(const CallSite &call, const VarDecl &variable, SyntaxTrees &trees);

} // namespace clang::gputidy
