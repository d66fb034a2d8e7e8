#include "gpu-tidy/analysis/flow/Execution.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

static bool isShortCircuited(const Stmt &node, const Expr &condition, const SyntaxTree &tree) {
  for (const Stmt *inner = &node; inner != &condition; inner = tree.parentOf(*inner)) {
    const Stmt *outer = tree.parentOf(*inner);
    auto binary = binaryOf(*outer);
    if (binary && BinaryOperator::isLogicalOp(binary->opcode) && inner == binary->right)
      return true;
    if (isa<AbstractConditionalOperator>(outer) && inner != *outer->child_begin())
      return true;
  }
  return false;
}

static Position positionIn(const Stmt &node, const FlowGraph &flow) {
  return loopBodyOf(node) ? flow.startOf(node) : flow.positionOf(node);
}

bool runsOnEveryIteration(const Stmt &node, const Loop &loop, FunctionFacts &facts) {
  return facts.flow.dominates(*positionIn(node, facts.flow).block, *loop.latch);
}

static bool precedesEveryExit(const Stmt &node, const Loop &loop, FunctionFacts &facts) {
  Position position = positionIn(node, facts.flow);
  auto precedes = [&](const Stmt *exit) {
    return facts.flow.dominates(position, facts.flow.positionOf(*exit));
  };
  return llvm::all_of(loop.earlyExits, precedes) &&
         (!hasAny(facts.effects.effectsIn(loop.repeated), Effect::MayNotReturn) ||
          llvm::all_of(facts.effects.sitesIn(loop.repeated), [&](const EffectSite &site) {
            return !hasAny(site.effects, Effect::MayNotReturn) || precedes(site.at);
          }));
}

std::optional<Preconditions> preconditionsOf(const Stmt &node, const Loop &outer,
                                             FunctionFacts &facts) {
  return preconditionsOf(node, outer, facts,
                         [&](const Loop &it) { return facts.tripsOf(it).surelyRuns; });
}

std::optional<Preconditions> preconditionsOf(const Stmt &node, const Loop &outer,
                                             FunctionFacts &facts,
                                             llvm::function_ref<bool(const Loop &)> surelyRuns) {
  Preconditions loops;
  const Stmt *inner = &node;
  for (const Loop *loop = facts.loops.around(node); loop; loop = loop->parent) {
    bool isInTest = loop->condition && facts.tree.contains(*loop->condition, *inner);
    if (isInTest && isShortCircuited(*inner, *loop->condition, facts.tree))
      return std::nullopt;
    if (!isInTest || !loop->testsFirst()) {
      if (!runsOnEveryIteration(*inner, *loop, facts) || !precedesEveryExit(*inner, *loop, facts))
        return std::nullopt;
      if (!surelyRuns(*loop))
        loops.insert(loops.begin(), loop);
    }
    if (loop == &outer)
      return loops;
    inner = loop->stmt;
  }
  return std::nullopt;
}

bool leavesWithout(const Access &from, const Access &avoided, const CFGBlock *exit,
                   FunctionFacts &facts) {
  const CFGBlock *block = facts.flow.positionOf(from).block;
  const CFGBlock *shunned = facts.flow.positionOf(avoided).block;
  for (llvm::SmallPtrSet<const CFGBlock *, 4> seen;
       block && block != shunned && seen.insert(block).second;
       block = block->succ_size() == 1 ? block->succ_begin()->getReachableBlock() : nullptr)
    if (block == exit || block->succ_empty())
      return true;
  return false;
}

bool isDeadAfter(const VarDecl &variable, const Loop &loop, FunctionFacts &facts) {
  return llvm::none_of(loop.earlyExits, llvm::IsaPred<GotoStmt, IndirectGotoStmt>) && loop.exit &&
         !facts.definitions.isLiveAt(variable, *loop.exit);
}

/// Only a condition may keep the original from reading it before it has a value.
static bool mayBeUnset(const Access &read, FunctionFacts &facts) {
  const VarDecl *variable = read.origin.isLocal() ? read.origin.variable() : nullptr;
  if (!variable || isa<ParmVarDecl>(variable) || variable->getType()->isArrayType())
    return false;
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
  if (variable->hasInit() &&
      !(construction && construction->getNumArgs() == 0 &&
        construction->getConstructor()->isTrivial() && !construction->requiresZeroInitialization()))
    return false;
  const DeclStmt *declaration = facts.tree.declarationOf(*variable);
  SmallVector<const CFGBlock *> setters;
  for (const Access *write : facts.effects.writesTo(read.origin))
    if (!write->declared && overlapOf(read, *write, facts) != Overlap::Never)
      setters.push_back(facts.flow.positionOf(*write).block);
  return !declaration || FlowGraph::reaches(*facts.flow.positionOf(*declaration).block,
                                            *facts.flow.positionOf(read).block, setters);
}

bool mayFault(const Expr &expr, Position position, FunctionFacts &facts) {
  return hasAny(facts.effects.effectsIn(expr), Effect::MayFault) ||
         llvm::any_of(facts.effects.accessesIn(expr), [&](const Access &access) {
           return mayBeUnset(access, facts) ||
                  (!isAlwaysValid(access, facts) && !wasMadeBefore(access, position, false, facts));
         });
}

bool isAvailableAt(const Expr &expr, const Stmt &statement, FunctionFacts &facts) {
  if (!facts.effects.isPure(expr))
    return false;
  for (const Stmt *node : facts.tree.nodesIn(expr)) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    const DeclStmt *declaration = name ? facts.tree.declarationOf(*name->getDecl()) : nullptr;
    if (isa<LambdaExpr, StmtExpr>(node) || (name && isa<BindingDecl>(name->getDecl())) ||
        (declaration &&
         facts.tree.regionOf(*declaration).end > facts.tree.regionOf(statement).begin))
      return false;
  }
  Position start = facts.flow.startOf(statement);
  return llvm::all_of(facts.effects.accessesIn(expr), [&](const Access &access) {
    return facts.definitions.versionSeenBy(access) ==
           facts.definitions.versionAt(access.origin, start);
  });
}

} // namespace clang::gputidy
