#pragma once

#include "gpu-tidy/prove/Terms.h"

namespace clang::gputidy {

/// A number for each unknown. One that it does not name is as near to zero as it can be.
class Witness {
public:
  explicit Witness(Terms &terms) : terms(&terms) {}

  void set(SymbolId id, Integer value) { values[id] = value; }
  /// Nothing where an operator is undefined.
  std::optional<Integer> valueOf(const Polynomial &value) const;
  std::optional<Integer> valueOf(SymbolId id) const;
  bool satisfies(Guard guard) const;

private:
  Terms *terms;
  llvm::SmallDenseMap<SymbolId, Integer, 8> values;
};

} // namespace clang::gputidy
