#pragma once

#include "IntegerSets.h"
#include "gpu-tidy/prove/Witness.h"

namespace clang::gputidy {

/// A linear system that every solution of a claim satisfies. Each product, operator and flag has a
/// column of its own, which `casesAgainst` ties to its meaning once a solution has abused it.
class Relaxation {
public:
  struct Case {
    SmallVector<Comparison, 2> comparisons;
    Guard guard = Always;
  };

  explicit Relaxation(Terms &terms) : terms(&terms) {}

  void require(const Case &it);
  bool isContradictory() const { return hasFailed; }
  ArrayRef<LinearRow> rows() const { return system; }
  size_t columnCount() const { return columns.size(); }

  Witness witnessAt(ArrayRef<Integer> point) const;
  bool isInRange(ArrayRef<Integer> point) const;
  /// Between them they hold every true solution, but not this point. None if that cannot be done.
  SmallVector<Case, 3> casesAgainst(ArrayRef<Integer> point, const Witness &witness);

private:
  struct Column {
    Factors factors;
    Polynomial value;
    Interval range;
  };

  void require(Guard guard);
  void require(const Comparison &comparison);
  void requireAtLeast(const Polynomial &a, const Polynomial &b);
  unsigned columnOf(const Factors &factors);
  void define(SymbolId id);
  SmallVector<Case, 3> casesOfProduct(const Column &product, const Witness &witness);
  SmallVector<Case, 3> casesOfSymbol(SymbolId id, const Witness &witness);

  Terms *terms;
  /// An operand comes before what is made of it.
  std::vector<Column> columns;
  std::vector<LinearRow> system;
  SmallVector<Guard> alternatives;
  bool hasFailed = false;
};

} // namespace clang::gputidy
