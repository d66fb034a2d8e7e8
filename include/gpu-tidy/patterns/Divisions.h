#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// Divisions of one loop, of values that change, by one divisor that does not.
struct InvariantDivision {
  const Loop *loop = nullptr;
  SmallVector<const BinaryOperator *, 2> divisions;

  const Expr &divisor() const { return *divisions.front()->getRHS(); }
};

std::vector<InvariantDivision> findInvariantDivisions(FunctionFacts &facts, Invariance &invariance);

/// The 64-bit divisions and remainders by a kernel's arguments that take one thread's index apart,
/// where there are three or more.
SmallVector<const BinaryOperator *> findUnflattening(FunctionFacts &facts);

/// The type that it divides in.
QualType typeOfDivision(const BinaryOperator &division);
/// There, a change in the last bit can be a change by one.
bool isCutToInteger(const Expr &value, const SyntaxTree &tree);

} // namespace clang::gputidy
