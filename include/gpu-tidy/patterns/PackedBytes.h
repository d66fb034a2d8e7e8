#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// `a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w` on two vectors of bytes of one signedness.
struct DotProduct {
  const Expr *sum;
  const Expr *left;
  const Expr *right;
  bool isSigned;
  /// The sum has no further terms.
  bool isWhole;
};
std::vector<DotProduct> findDotProducts(FunctionFacts &facts);

/// Loads from one table at the bytes or nibbles of one word.
struct TableLookups {
  SmallVector<const ArraySubscriptExpr *> loads;
  const Expr *word;
  unsigned bits;
};
std::vector<TableLookups> findTableLookups(FunctionFacts &facts, unsigned fewest);

} // namespace clang::gputidy
