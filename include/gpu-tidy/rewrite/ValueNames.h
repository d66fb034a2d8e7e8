#pragma once

#include "clang/AST/Expr.h"

namespace clang::gputidy {

/// A few words for the value, such as "sqrt_x" for `sqrtf(x)` and "inv_norm" for `1.0f / norm`.
std::string wordsFor(const Expr &value);

/// The name of the variable or member that the expression is mostly about; "" when there is none.
std::string subjectOf(const Expr &value);

/// The built-in type's name, or "auto" when a typedef or a macro may choose another one day.
std::string typeNameFor(const Expr &value, const ASTContext &context);

} // namespace clang::gputidy
