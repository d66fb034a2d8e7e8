#pragma once

#include "gpu-tidy/program/FactsCache.h"
#include "gpu-tidy/threads/Uniformity.h"

namespace clang::gputidy {

/// Keeps each function's Uniformity, and what its result depends on.
class Uniformities {
public:
  explicit Uniformities(FactsCache &functions) : functions(functions) {}

  Uniformity &of(FunctionFacts &facts);
  /// In terms of the callee's parameters.
  Variation ofResult(const FunctionDecl &callee);
  Variation ofValueIn(const FunctionDecl &callee, const Expr &value);
  void forget() { known.clear(); }

private:
  FactsCache &functions;
  std::map<const FunctionFacts *, Uniformity> known;
  std::map<const FunctionDecl *, Variation> results;
  unsigned depth = 0;
};

} // namespace clang::gputidy
