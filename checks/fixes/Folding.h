#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// With literals in the place of the `folded` variables, Clang could give the code another value.
bool mayFoldDifferently(const Stmt &code, const std::set<Origin> &folded, FunctionFacts &facts);

} // namespace clang::gputidy
