#pragma once

#include "clang/AST/Expr.h"

namespace clang::gputidy {

/// The value, when it is a constant integer in this function.
std::optional<llvm::APSInt> integerConstantOf(const Expr &expr, const ASTContext &context);

/// The compiler can fold it to a constant of any type.
bool isConstant(const Expr &expr, const ASTContext &context);

} // namespace clang::gputidy
