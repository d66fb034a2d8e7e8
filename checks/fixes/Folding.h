#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// With literals in the place of the `folded` variables, Clang could give the code another value.
bool mayFoldDifferently(const Stmt &code, const std::set<Origin> &folded, FunctionFacts &facts);

/// With this value written in for the symbol, a compiler may object to a subscript, divisor, shift
/// or conversion, even where a condition skips it.
bool showsBadOperand(const Stmt &code, SymbolId symbol, const Polynomial &value,
                     FunctionFacts &facts);

} // namespace clang::gputidy
