#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// An array of `Rows * Length` elements whose every index is `row * Length + column`.
struct FlatTile {
  Integer rowLength = 0;
  /// Each place that spells the length: in the declaration and in the indices.
  std::vector<const Expr *> lengths;
  llvm::DenseMap<const Access *, const Expr *> rows;
};

std::optional<FlatTile> flatTileOf(const VarDecl &array, const Expr &size, FunctionFacts &facts);

} // namespace clang::gputidy
