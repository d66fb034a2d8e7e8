#pragma once

#include "gpu-tidy/program/Program.h"

#include "llvm/ADT/FoldingSet.h"

namespace clang::gputidy {

/// Equal for two instantiations that have the same code once their `constexpr` locals are folded,
/// and that no caller or launch tells apart, so that their findings are the same too. Tables of
/// function pointers make hundreds. Nothing for any other function.
std::optional<llvm::FoldingSetNodeID> instanceKeyOf(const FunctionDecl &function, Program &program);

} // namespace clang::gputidy
