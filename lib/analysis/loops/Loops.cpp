#include "gpu-tidy/analysis/loops/Loops.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {

static Loop partsOf(const Stmt &stmt, const SyntaxTree &tree) {
  Loop loop;
  loop.stmt = loop.decorated = &stmt;
  loop.body = loopBodyOf(stmt);
  loop.whole = loop.repeated = tree.regionOf(stmt);
  if (const auto *counted = dyn_cast<ForStmt>(&stmt)) {
    loop.init = counted->getInit();
    loop.condition = counted->getCond();
    loop.increment = counted->getInc();
    if (loop.init)
      loop.repeated.begin = tree.regionOf(*loop.init).end;
  } else if (const auto *ranged = dyn_cast<CXXForRangeStmt>(&stmt)) {
    loop.condition = ranged->getCond();
    loop.increment = ranged->getInc();
    loop.repeated.begin = tree.regionOf(*loop.condition).begin;
  } else {
    loop.condition =
        isa<WhileStmt>(stmt) ? cast<WhileStmt>(stmt).getCond() : cast<DoStmt>(stmt).getCond();
  }
  while (const auto *attributed =
             dyn_cast_or_null<AttributedStmt>(tree.parentOf(*loop.decorated))) {
    loop.decorated = attributed;
    for (const Attr *attribute : attributed->getAttrs())
      if (const auto *hint = dyn_cast<LoopHintAttr>(attribute))
        loop.hints.push_back(hint);
  }
  return loop;
}

static bool isStatementMacro(const Stmt &stmt, const ASTContext &context) {
  const auto *loop = dyn_cast<DoStmt>(&stmt);
  auto repeats = loop ? integerConstantOf(*loop->getCond(), context) : std::nullopt;
  return repeats && repeats->isZero();
}

static bool neverReturns(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  return isa<CXXThrowExpr>(node) ||
         (call && call->getDirectCallee() &&
          (call->getDirectCallee()->isNoReturn() || intrinsicOf(*call) == Intrinsic::Trap));
}

bool Loop::declaresInCondition() const {
  if (const auto *counted = dyn_cast<ForStmt>(stmt))
    return counted->getConditionVariable() != nullptr;
  const auto *plain = dyn_cast<WhileStmt>(stmt);
  return plain && plain->getConditionVariable();
}

LoopNest::LoopNest(const FunctionEffects &effects, const FlowGraph &flow, const ASTContext &context)
    : tree(effects.tree()), innermost(tree.nodes().size() + 1) {
  llvm::DenseMap<const Stmt *, const CFGBlock *> latches;
  llvm::DenseMap<const Stmt *, const CFGBlock *> exits;
  for (const CFGBlock *block : flow.graph()) {
    if (block->getLoopTarget() && block->succ_size() == 1 && flow.isReachable(*block))
      latches[block->getLoopTarget()] = block;
    if (const Stmt *test = block->getTerminatorStmt(); test && block->succ_size() == 2) {
      const CFGBlock::AdjacentBlock &failed = *std::next(block->succ_begin());
      exits[test] = failed ? failed.getReachableBlock() : failed.getPossiblyUnreachableBlock();
    }
  }
  for (const Stmt *node : tree.nodes()) {
    const CFGBlock *latch = loopBodyOf(*node) ? latches.lookup(node) : nullptr;
    if (!latch || !*latch->succ_begin() || isStatementMacro(*node, context))
      continue;
    Loop &loop = loops.emplace_back(partsOf(*node, tree));
    loop.latch = latch;
    loop.header = *latch->succ_begin();
    loop.exit = exits.lookup(node);
    loop.parent = around(*node);
    if (loop.parent)
      byStatement[loop.parent->stmt]->children.push_back(&loop);
    byStatement[node] = &loop;
    unsigned first = std::max(loop.repeated.begin, loop.whole.begin + 1);
    std::fill(innermost.begin() + first, innermost.begin() + loop.repeated.end, &loop);
  }
  for (const Stmt *node : tree.nodes()) {
    if (isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt, IndirectGotoStmt>(node) ||
        neverReturns(*node))
      addJump(*node);
    if (isa<LabelStmt, SwitchCase>(node))
      markEntries(*node);
  }
}

void LoopNest::addJump(const Stmt &jump) {
  const auto *jumpToLabel = dyn_cast<GotoStmt>(&jump);
  const Stmt *label = jumpToLabel ? jumpToLabel->getLabel()->getStmt() : nullptr;
  for (const Stmt *outer = tree.parentOf(jump); outer; outer = tree.parentOf(*outer)) {
    if (label && tree.contains(*outer, *label))
      return;
    if (Loop *loop = byStatement.lookup(outer))
      (isa<ContinueStmt>(jump) ? loop->continues : loop->earlyExits).push_back(&jump);
    if ((isa<BreakStmt, ContinueStmt>(jump) && loopBodyOf(*outer)) ||
        (isa<BreakStmt>(jump) && isa<SwitchStmt>(outer)))
      return;
  }
}

void LoopNest::markEntries(const Stmt &label) {
  for (const Stmt *outer = tree.parentOf(label); outer; outer = tree.parentOf(*outer)) {
    if (isa<SwitchCase>(label) && isa<SwitchStmt>(outer))
      return;
    if (Loop *loop = byStatement.lookup(outer))
      loop->isIrregular = true;
  }
}

} // namespace clang::gputidy
