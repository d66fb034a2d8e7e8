#include "gpu-tidy/patterns/AliasCosts.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/Accumulations.h"

namespace clang::gputidy {
namespace {

using Cost = AliasCosts::Cost;

constexpr Limit Between{256, "accesses between two loads of one value"};

const ParmVarDecl *pointerParameterOf(const Access &access, const FunctionDecl &function) {
  const auto *parameter = access.origin.kind == Origin::Kind::Pointee
                              ? dyn_cast<ParmVarDecl>(access.origin.decl)
                              : nullptr;
  return parameter && parameter->getType()->isPointerType() &&
                 parameter->getDeclContext() == &function
             ? parameter
             : nullptr;
}

class CostFinder {
public:
  explicit CostFinder(FunctionFacts &facts)
      : facts(facts), invariance(facts), accumulations(facts) {}

  std::optional<Cost> of(const Access &access) {
    if (!pointerParameterOf(access, facts.function) || facts.objects.isRestrict(access.origin) ||
        !isMemoryAccess(access, facts))
      return std::nullopt;
    if (!access.lvalue)
      return totalInCallee(access);
    if (access.writes) {
      auto totals = accumulations.of(access);
      return totals.empty() || totals.front().isConditional
                 ? std::nullopt
                 : among(Cost::Kind::Total, access, totals.front().rivals);
    }
    if (const Loop *loop = facts.loops.around(*access.at);
        loop && facts.tripsOf(*loop).bound.value_or(2) > 1 &&
        runsOnEveryIteration(*access.at, *loop, facts))
      if (auto motion = invariance.motionOf(*access.lvalue, *loop))
        return among(Cost::Kind::Invariant, access, motion->hazards);
    return reloadAt(access);
  }

private:
  std::optional<Cost> among(Cost::Kind kind, const Access &kept, ArrayRef<Hazard> hazards) {
    std::optional<Cost> found;
    for (const Hazard &hazard : hazards) {
      if (hazard.overlap < Overlap::Possible)
        continue;
      if (hazard.overlap > Overlap::Possible || !pointerParameterOf(*hazard.write, facts.function))
        return std::nullopt;
      found = found.value_or(Cost{kind, &kept, hazard.write});
    }
    return found;
  }

  /// As in `addProduct(a + k, &sums[t])`, which a loop calls with one address to update.
  std::optional<Cost> totalInCallee(const Access &store) {
    const Loop *loop = facts.loops.around(*store.at);
    auto call = CallSite::of(*store.at);
    if (!store.writes || store.isExact() || !loop || !call ||
        facts.tripsOf(*loop).bound.value_or(2) <= 1 ||
        hasAny(facts.effects.effectsIn(loop->whole), Effect::Wall))
      return std::nullopt;
    auto isFixedElement = [&](const Expr *argument) {
      const auto *address = dyn_cast<UnaryOperator>(argument->IgnoreParenImpCasts());
      const Expr *element =
          address && address->getOpcode() == UO_AddrOf ? address->getSubExpr() : argument;
      return element->isGLValue() &&
             facts.origins.ofLValue(*element, facts.function) == store.origin &&
             invariance.motionOfAddress(*element, *loop);
    };
    bool isRead = false;
    SmallVector<Hazard> hazards;
    for (const Access &other : facts.effects.accessesIn(*store.at))
      if (other.at == store.at && other.origin == store.origin)
        isRead |= other.reads;
      else if (other.at == store.at && !other.origin.isLocal())
        hazards.push_back({&store, &other, overlapOf(store, other, facts)});
    return isRead && llvm::any_of(call->arguments, isFixedElement)
               ? among(Cost::Kind::Total, store, hazards)
               : std::nullopt;
  }

  /// A store in another arm of a branch comes between them only in the text.
  bool liesBetween(const Access &store, const Access &earlier, const Access &load) {
    const CFGBlock *from = facts.flow.positionOf(store).block;
    const CFGBlock *to = facts.flow.positionOf(load).block;
    const CFGBlock *start = facts.flow.positionOf(earlier).block;
    return from == to || from == start || FlowGraph::reaches(*from, *to, start);
  }

  std::optional<Cost> reloadAt(const Access &load) {
    Position here = facts.flow.positionOf(load);
    const Access *earlier = nullptr;
    for (const Access *other : facts.accesses.withSameAddress(load))
      if (other->node < load.node && other->lvalue &&
          facts.values.sizeOf(*other) == facts.values.sizeOf(load) &&
          facts.flow.dominates(facts.flow.positionOf(*other), here) &&
          facts.loops.around(*other->at) == facts.loops.around(*load.at))
        earlier = other;
    const Stmt *first = earlier ? facts.tree.statementOf(*earlier->at) : nullptr;
    const Stmt *last = facts.tree.statementOf(*load.at);
    if (!first || !last || first == last)
      return std::nullopt;
    Region between{facts.tree.numberOf(*first), facts.tree.numberOf(*last)};
    if (between.begin > between.end || hasAny(facts.effects.effectsIn(between), Effect::Wall) ||
        Between.isPassedBy(facts.effects.accessesIn(between).size()))
      return std::nullopt;
    SmallVector<Hazard> hazards;
    for (const Access &store : facts.effects.accessesIn(between))
      if (store.writes && &store != earlier && !store.origin.isLocal() &&
          !leavesWithout(store, load, nullptr, facts) && liesBetween(store, *earlier, load))
        hazards.push_back({&load, &store, overlapOf(load, store, facts)});
    return among(Cost::Kind::Reload, load, hazards);
  }

  FunctionFacts &facts;
  Invariance invariance;
  Accumulations accumulations;
};

} // namespace

AliasCosts findAliasCosts(FunctionFacts &facts) {
  AliasCosts found;
  if (llvm::count_if(facts.function.parameters(),
                     [](const ParmVarDecl *it) { return it->getType()->isPointerType(); }) < 2)
    return found;
  CostFinder finder(facts);
  llvm::SmallPtrSet<const ValueDecl *, 8> involved;
  for (const Access &access : facts.effects.accesses())
    if (auto cost = finder.of(access)) {
      found.costs.push_back(*cost);
      involved.insert({cost->kept->origin.decl, cost->rival->origin.decl});
    }
  llvm::copy_if(facts.function.parameters(), std::back_inserter(found.parameters),
                [&](const ParmVarDecl *it) {
                  return involved.contains(it) && !it->getType().isRestrictQualified();
                });
  return found;
}

} // namespace clang::gputidy
