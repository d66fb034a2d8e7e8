#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

/// A read, and a write that is only assumed to miss it.
struct Hazard {
  const Access *read;
  const Access *write;
  Overlap overlap;
};

/// What it takes to evaluate something before a loop instead of inside it.
struct Motion {
  /// Declarations and assignments in the loop that have to move too, in the order to run them.
  llvm::SetVector<const Access *> definitions;
  SmallVector<Hazard> hazards;
};

/// Answers "is this the same on every iteration?" for one function.
class Invariance {
public:
  explicit Invariance(FunctionFacts &facts) : facts(facts) {}

  std::optional<Motion> motionOf(const Expr &expr, const Loop &loop);
  /// For the address alone, whatever happens to the memory there.
  std::optional<Motion> motionOfAddress(const Expr &lvalue, const Loop &loop);
  /// For a whole declaration or assignment, which is then the last of the definitions.
  std::optional<Motion> motionOf(const Access &definition, const Loop &loop);

  /// The value that a declaration or a plain assignment stores; otherwise null.
  static const Expr *valueOf(const Access &definition);

private:
  struct Verdict {
    bool isInvariant = false;
    const Access *definition = nullptr;
    SmallVector<Hazard, 1> hazards;
  };

  bool isInvariant(const Stmt &node, const Loop &loop, const Expr *ignored = nullptr);
  bool isNodeInvariant(const Stmt &node, const Loop &loop, const Expr *ignored);
  const Verdict &judge(const Access &read, const Loop &loop);
  Verdict judgeAgainstWrites(const Access &read, const Loop &loop);
  bool canMove(const Access &definition, const Loop &loop);
  bool canMoveAssignment(const Access &assignment, const Loop &loop);
  const Access *declarationInside(const Stmt &node, const Loop &loop, bool &isInside) const;
  void collect(const Stmt &root, const Loop &loop, const Expr *ignored, Motion &motion);
  void collect(const Access &definition, const Loop &loop, Motion &motion);

  FunctionFacts &facts;
  llvm::DenseMap<std::pair<const Stmt *, const Loop *>, bool> nodes;
  llvm::DenseMap<std::pair<const Access *, const Loop *>, bool> movable;
  std::map<std::pair<const Access *, const Loop *>, Verdict> verdicts;
};

} // namespace clang::gputidy
