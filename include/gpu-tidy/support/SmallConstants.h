#pragma once

#include "clang/AST/Expr.h"

namespace clang::gputidy {

/// Plain arithmetic on tile sizes, which is most of what a template's constants are. Every step
/// stays from 0 to `INT_MAX`, where all types of 32 bits or more agree. Otherwise nothing.
/// Clang's evaluator gives the same, but takes far longer.
std::optional<llvm::APSInt> smallConstantOf(const Expr &expr, const ASTContext &context);

} // namespace clang::gputidy
