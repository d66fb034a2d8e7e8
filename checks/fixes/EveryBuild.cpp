#include "EveryBuild.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/Attr.h"

namespace clang::gputidy {

static bool isChosen(const Stmt &stmt, CheckContext &context) {
  return context.variants.reach(stmt, Variant::Value);
}

/// The branches that lead to a block tell what its variables can be.
static bool followsChosenBranch(const CFGBlock &block, CheckContext &context) {
  const FlowGraph &flow = context.facts.flow;
  for (const CFGBlock *above = flow.immediateDominator(block); above;
       above = flow.immediateDominator(*above))
    if (const Expr *condition = above->getLastCondition();
        condition && isChosen(*condition, context))
      return true;
  return false;
}

static bool isSpelledAlike(const Access &a, const Access &b, const ASTContext &context) {
  return &a == &b || (a.lvalue && b.lvalue && isSameExpression(*a.lvalue, *b.lvalue, context));
}

bool surelyRunsInEveryBuild(const Loop &loop, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  if (!facts.tripsOf(loop).surelyRuns || !loop.testsFirst() || !loop.condition)
    return facts.tripsOf(loop).surelyRuns;
  auto passesUnaided = [&](const Expr *operand) {
    auto test = facts.values.comparisonOf(*operand);
    return !test || facts.inductions.atStart(test->slack, loop).constant();
  };
  return !isChosen(*loop.condition, context) &&
         (llvm::all_of(operandsOfChain(*loop.condition, BO_LAnd), passesUnaided) ||
          !followsChosenBranch(*loop.header, context));
}

std::optional<Preconditions> preconditionsInEveryBuild(const Stmt &node, const Loop &outer,
                                                       CheckContext &context) {
  return preconditionsOf(node, outer, context.facts,
                         [&](const Loop &it) { return surelyRunsInEveryBuild(it, context); });
}

bool isBoundedByChosen(const Access &access, CheckContext &context) {
  for (const auto *bounds : context.facts.function.specific_attrs<CUDALaunchBoundsAttr>())
    if (isChosen(*bounds->getMaxThreads(), context))
      return true;
  for (const auto *bounds : context.facts.function.specific_attrs<AMDGPUFlatWorkGroupSizeAttr>())
    if (isChosen(*bounds->getMax(), context))
      return true;
  return isChosen(access.spelling(), context) ||
         followsChosenBranch(*context.facts.flow.positionOf(access).block, context);
}

bool hasSameFellowsInEveryBuild(const Access &access, CheckContext &context) {
  return llvm::all_of(context.facts.accesses.withSameAddress(access), [&](const Access *it) {
    return isSpelledAlike(*it, access, context.facts.context) ||
           (!isChosen(it->spelling(), context) && !isChosen(access.spelling(), context));
  });
}

bool mayFaultInSomeBuild(const Expr &expr, Position position, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  auto mayBeOutOfRange = [&](const Stmt *node) {
    auto binary = binaryOf(*node);
    if (binary && llvm::is_contained({BO_Div, BO_Rem}, binary->arithmetic()))
      return !cast<Expr>(node)->getType()->isRealFloatingType() &&
             isChosen(*binary->right, context);
    auto call = CallSite::of(*node);
    return call && call->callee && !isFromSystem(*call->callee) && isChosen(*node, context);
  };
  auto mayBeOutside = [&](const Access &it) {
    if (!it.isExact() || (it.lvalue && variableOf(*it.lvalue)))
      return false;
    return !hasSameFellowsInEveryBuild(it, context) ||
           (isChosen(it.spelling(), context) && !wasMadeBefore(it, position, false, facts));
  };
  return mayFault(expr, position, facts) ||
         llvm::any_of(facts.tree.nodesIn(expr), mayBeOutOfRange) ||
         llvm::any_of(facts.effects.accessesIn(expr), mayBeOutside);
}

bool meetsSameInEveryBuild(const Access &access, Region region, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const VarDecl *variable = access.origin.variable();
  // A macro may choose its memory, and so what can reach it.
  if (variable && !access.origin.isLocal() && !variable->getType().isConstant(facts.context) &&
      context.variants.ofText({variable->getBeginLoc(), variable->getLocation()}) != Variant::None)
    return false;
  if (variable && variable->getType()->isScalarType())
    return true;
  return llvm::all_of(facts.effects.accessesTo(access.origin, region), [&](const Access *it) {
    if ((!it->writes && !access.writes) || isSpelledAlike(*it, access, facts.context))
      return true;
    bool isAtFixedDistance =
        (facts.values.addressOf(*it) - facts.values.addressOf(access)).constant().has_value();
    return !isChosen(it->spelling(), context) && !isChosen(access.spelling(), context) &&
           (isAtFixedDistance ||
            (!followsChosenBranch(*facts.flow.positionOf(*it).block, context) &&
             !followsChosenBranch(*facts.flow.positionOf(access).block, context)));
  });
}

bool allMeetSameInEveryBuild(Region region, CheckContext &context) {
  return llvm::all_of(context.facts.effects.accessesIn(region), [&](const Access &it) {
    return !it.writes || meetsSameInEveryBuild(it, region, context);
  });
}

bool convertsChosenConstant(const Stmt &code, CheckContext &context) {
  return llvm::any_of(context.facts.tree.nodesIn(code), [&](const Stmt *node) {
    const auto *conversion = dyn_cast<ImplicitCastExpr>(node);
    return conversion && conversion->getCastKind() == CK_IntegralCast &&
           isConstant(*conversion, context.facts.context) && isChosen(*conversion, context);
  });
}

} // namespace clang::gputidy
