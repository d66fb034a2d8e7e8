#pragma once

#include "gpu-tidy/analysis/Invariance.h"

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

/// The offset of an address from the start of its object, in bytes, if nothing wraps.
Polynomial offsetInObject(const Polynomial &address, FunctionFacts &facts);

/// Polynomials whose symbols are expressions of the source, so that a fix can spell them.
/// Each largest part that a loop does not change is one symbol, and so is the loop's counter.
class SpelledForms {
public:
  SpelledForms(const Loop &loop, const VarDecl &counter, Invariance &invariance,
               FunctionFacts &facts)
      : loop(loop), counter(counter), invariance(invariance), facts(facts) {}

  static constexpr SymbolId Counter = 0;

  /// Unknown unless made of `+`, `-`, `*`, `<<`, and locals that name such values.
  Polynomial of(const Expr &expr);
  /// What the loop's increment adds to the counter.
  Polynomial step();

  const Expr &expressionOf(SymbolId symbol) const { return *parts[symbol - 1]; }
  /// The symbol stands for 1 shifted left by its expression.
  bool isExponent(SymbolId symbol) const { return exponents.contains(symbol); }
  /// The loop's own variables that `of` has looked through.
  ArrayRef<const VarDecl *> locals() const { return expanded.getArrayRef(); }

private:
  Polynomial part(const Expr &expr);
  Polynomial powerOfTwo(SymbolId exponent);

  const Loop &loop;
  const VarDecl &counter;
  Invariance &invariance;
  FunctionFacts &facts;
  SmallVector<const Expr *> parts;
  std::set<SymbolId> exponents;
  llvm::SetVector<const VarDecl *> expanded;
  llvm::DenseMap<const VarDecl *, Polynomial> ofLocals;
};

/// The counter's only write in the loop, if that is in its increment and always runs there.
const Access *counterUpdateOf(const Loop &loop, const VarDecl &counter, FunctionFacts &facts);

} // namespace clang::gputidy
