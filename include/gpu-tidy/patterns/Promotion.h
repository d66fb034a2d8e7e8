#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// Arithmetic on floats that runs in double precision, though nothing keeps a double.
struct Promotion {
  const Expr *whole = nullptr;
  /// What makes it double: its largest constant parts of that type, and its calls.
  SmallVector<const Expr *, 2> constants;
  SmallVector<const CallExpr *, 1> calls;
  /// The floats that are widened.
  SmallVector<const Expr *, 2> floats;
  /// The integers that are converted to take part.
  SmallVector<const Expr *, 1> integers;
};

/// Leaves out what the optimizer narrows exactly, and what the author evidently wants in double.
std::vector<Promotion> findPromotions(FunctionFacts &facts);

} // namespace clang::gputidy
