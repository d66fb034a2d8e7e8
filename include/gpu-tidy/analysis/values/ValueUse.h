#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// Any other expression of the same type and value could stand in its place, be it a constant, a
/// temporary or a `const` variable: no address is taken and no overload or deduction can tell.
/// Where it is assigned to, any other variable could.
bool isOnlyValueUsed(const Expr &expr, FunctionFacts &facts);

} // namespace clang::gputidy
