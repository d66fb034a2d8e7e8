#pragma once

#include "gpu-tidy/program/CallGraph.h"

namespace clang::gputidy {

/// The host has the variable's pointers from an allocator, unless it or a caller does arithmetic on
/// them.
bool isMovedByHost(const VarDecl &variable, const CallGraph &calls, SyntaxTrees &trees,
                   Variables &variables);

} // namespace clang::gputidy
