#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"
#include "gpu-tidy/target/Targets.h"

namespace clang::gputidy {

/// What Clang's optimizer does to one function by itself. These are guesses: they decide what is
/// worth saying, and never whether a fix is safe.
class OptimizerModel {
public:
  explicit OptimizerModel(FunctionFacts &facts) : facts(facts) {}

  enum class Unrolling : std::uint8_t {
    Unlikely,
    /// The loop is short enough for the optimizer to choose it.
    Usual,
    /// A pragma asks for it, and inlining or a template argument may give the count.
    OnceCounted,
    Certain,
  };
  /// Whether the loop becomes straight code, in which its counter is a constant.
  Unrolling unrollingOf(const Loop &loop);
  /// How many copies of the body the loop's pragma asks for; 0 when that is unknown or none.
  Integer copiesAskedOf(const Loop &loop);
  /// Unrolling in part can leave no iterations over, on this vendor's compiler.
  bool forbidsRemainder(const Loop &loop, Dialect vendor) const;

  /// A rough count of the instructions in one iteration, with callees inlined and inner loops of
  /// constant count unrolled.
  Integer sizeOfIteration(const Loop &loop) { return sizeOf(&loop); }
  /// Likewise for the innermost loop around the node, or else the whole function.
  Integer sizeAround(const Stmt &node) { return sizeOf(facts.loops.around(node)); }

  /// The first hazard that keeps the optimizer from reordering; null if it sees past all.
  static const Hazard *blockerAmong(ArrayRef<Hazard> hazards);

private:
  Integer sizeOf(const Loop *loop);

  FunctionFacts &facts;
  llvm::DenseMap<const Loop *, Integer> sizes;
};

} // namespace clang::gputidy
