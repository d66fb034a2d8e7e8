#pragma once

#include "gpu-tidy/analysis/values/Values.h"

namespace clang::gputidy {

/// What is known at one place, from the branches that lead there.
class Conditions {
public:
  Conditions(Values &values, const FlowGraph &flow, const CFGBlock &block);

  void assume(const Comparison &fact);
  /// Adds what taking this branch shows.
  void assumeEdge(Values &values, const CFGBlock &from, const CFGBlock &to);

  bool proves(const Comparison &claim) const;
  /// Combines at most `steps` facts.
  bool provesNotNegative(const Polynomial &value, unsigned steps = 2) const;

  /// The same value, without the Wrapped symbols that cannot wrap here.
  Polynomial simplified(const Polynomial &value) const;

  ArrayRef<Comparison> facts() const { return known; }

private:
  Symbols &symbols;
  SmallVector<Comparison> known;
};

} // namespace clang::gputidy
