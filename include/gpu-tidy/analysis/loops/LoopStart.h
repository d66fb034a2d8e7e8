#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {

/// The value that a loop's init statement gives each variable; null for one that it only declares.
using Starts = llvm::MapVector<const VarDecl *, const Expr *>;

/// Nothing unless all that the init statement does is to set whole scalar locals, each once and
/// under no condition.
std::optional<Starts> startsOf(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
