#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Such as `pow(x, 2)`, which gives a float under one compiler and a double under another.
bool isMixedMathCall(const Stmt *node);

/// Some value in it has another type in another build, through a typedef, a macro, a declaration
/// under `#if` or such a call. A macro's integer is taken to stay one, as it must in a count or an
/// index.
bool hasChosenType(const Stmt &code, CheckContext &context);

/// Likewise, but outside subscripts such an integer may become a float, as by `-DSCALE=0.5f`.
bool hasChosenArithmetic(const Stmt &code, CheckContext &context);

/// For a variable that holds the value in every build and instantiation. It may be "auto".
std::string lastingTypeOf(const Expr &value, CheckContext &context);

} // namespace clang::gputidy
