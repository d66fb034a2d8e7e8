#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// The place where an access's address is worked out from a base and indices: `a[i][j]`, or the
/// `p + i` of `*(float4 *)(p + i)`.
struct IndexSite {
  struct Index {
    const Expr *expr;
    /// Bytes per unit.
    Integer scale;
  };
  const Expr *expr = nullptr;
  const Expr *base = nullptr;
  /// Leftmost first.
  SmallVector<Index, 2> indices;
  Integer elementSize = 0;
};

std::optional<IndexSite> indexSiteOf(const Access &access, FunctionFacts &facts);

/// Indices as polynomials of the author's own expressions, which shows which are a constant apart
/// whatever the macros and template arguments. Each largest part that a loop does not change is one
/// symbol, and so is the loop's counter.
class IndexForms {
public:
  IndexForms(const Loop &loop, const VarDecl &counter, Invariance &invariance, FunctionFacts &facts)
      : loop(loop), counter(counter), invariance(invariance), facts(facts) {}

  /// In elements. Unknown unless made of `+`, `-`, `*`, `<<`, and locals that name such values.
  Polynomial of(const IndexSite &site);
  /// The loop does not change it, and it can be evaluated before the loop as it is.
  bool isPart(const Expr &expr);
  /// For the name of one of the body's own variables that never changes, its value; else null.
  const Expr *definitionOf(const Expr &name) const;

private:
  static constexpr SymbolId Counter = 0;

  Polynomial of(const Expr &expr);
  Polynomial ofOperator(const Expr &expr);
  Polynomial symbolFor(const Expr &part, bool isExponent);

  const Loop &loop;
  const VarDecl &counter;
  Invariance &invariance;
  FunctionFacts &facts;
  std::map<llvm::FoldingSetNodeID, SymbolId> symbols;
  llvm::DenseMap<const Expr *, Polynomial> ofDefinitions;
};

/// The counter's only write in the loop, if that is in its increment and always runs there.
const Access *counterUpdateOf(const Loop &loop, const VarDecl &counter, FunctionFacts &facts);

} // namespace clang::gputidy
