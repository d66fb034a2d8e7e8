#pragma once

#include "gpu-tidy/analysis/flow/FlowGraph.h"

#include "clang/AST/Attr.h"

#include <deque>

namespace clang::gputidy {

struct Loop {
  const Stmt *stmt = nullptr;
  /// `stmt` with its pragmas and attributes.
  const Stmt *decorated = nullptr;
  const Stmt *init = nullptr;
  const Expr *condition = nullptr;
  const Expr *increment = nullptr;
  const Stmt *body = nullptr;

  const Loop *parent = nullptr;
  SmallVector<const Loop *, 1> children;

  /// With and without the part that runs once, before the first test.
  Region whole;
  Region repeated;

  const CFGBlock *header = nullptr;
  const CFGBlock *latch = nullptr;
  /// Where a failed test or a `break` leads. Null when nothing does.
  const CFGBlock *exit = nullptr;

  /// Each `break`, `return` and `goto` that leaves it, and each call that never returns.
  SmallVector<const Stmt *, 1> earlyExits;
  SmallVector<const Stmt *, 1> continues;
  /// Some jump leads into its middle, so nothing is known about it.
  bool isIrregular = false;

  SmallVector<const LoopHintAttr *, 1> hints;

  bool testsFirst() const { return !isa<DoStmt>(stmt); }
  bool declaresInCondition() const;
  const Loop &outermost() const { return parent ? parent->outermost() : *this; }
};

/// The loop statements of one function that can repeat, outer ones first.
class LoopNest {
public:
  LoopNest(const FunctionEffects &effects, const FlowGraph &flow, const ASTContext &context);

  const std::deque<Loop> &all() const { return loops; }

  /// The innermost loop that evaluates the node on each iteration; null outside loops.
  const Loop *around(unsigned node) const { return innermost[node]; }
  const Loop *around(const Stmt &node) const { return innermost[tree.regionOf(node).begin]; }

private:
  void addJump(const Stmt &jump);
  void markEntries(const Stmt &label);

  const SyntaxTree &tree;
  std::deque<Loop> loops;
  llvm::DenseMap<const Stmt *, Loop *> byStatement;
  std::vector<const Loop *> innermost;
};

} // namespace clang::gputidy
