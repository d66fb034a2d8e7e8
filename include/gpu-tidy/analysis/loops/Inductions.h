#pragma once

#include "gpu-tidy/analysis/loops/Loops.h"
#include "gpu-tidy/analysis/values/Conditions.h"

namespace clang::gputidy {

/// An integer or pointer variable that one iteration hands to the next.
struct Induction {
  const VarDecl *variable = nullptr;
  /// Its value at the top of an iteration.
  SymbolId symbol = 0;
  Polynomial start;
  /// Its value at the top of the next one.
  Polynomial next;
  /// Known when it moves by the same amount each time, wrapping aside.
  Polynomial step = Polynomial::unknown();
  bool mayWrap = false;
};

/// How values change from one iteration of a loop to the next.
class Inductions {
public:
  Inductions(const FunctionEffects &effects, const FlowGraph &flow, const LoopNest &loops,
             Values &values)
      : effects(effects), flow(flow), loops(loops), values(values) {}

  ArrayRef<Induction> of(const Loop &loop);

  bool varies(const Polynomial &value, const Loop &loop) const;
  bool dependsOn(const Polynomial &value, const Induction &induction) const;

  /// Arithmetic narrower than an address may wrap as the value moves through the loop.
  bool mayWrap(const Polynomial &value, const Loop &loop) { return mayWrapBelow(64, value, loop); }
  /// Likewise if narrower than an `int`, which comes round within a loop of ordinary length.
  bool mayWrapSoon(const Polynomial &value, const Loop &loop) {
    return mayWrapBelow(32, value, loop);
  }

  /// The value in the first iteration.
  Polynomial atStart(const Polynomial &value, const Loop &loop);

  /// The change per iteration, if nothing wraps. Unknown when it is not the same each time.
  Polynomial strideOf(const Polynomial &value, const Loop &loop);

  /// The branch conditions at a node, and the direction in which the counters around it move.
  Conditions conditionsAt(const Stmt &node);
  Conditions conditionsBefore(const Loop &loop);

private:
  bool mayWrapBelow(unsigned bits, const Polynomial &value, const Loop &loop);
  Conditions conditionsIn(const CFGBlock &block, const Loop *innermost);
  std::optional<Induction> find(const VarDecl &variable, const Loop &loop);

  const FunctionEffects &effects;
  const FlowGraph &flow;
  const LoopNest &loops;
  Values &values;
  std::map<const Loop *, std::vector<Induction>> known;
};

} // namespace clang::gputidy
