#include "gpu-tidy/patterns/ViewAccesses.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/threads/Traces.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

/// Unknown unless it is a method's call whose object leads to memory outside itself.
static Polynomial addressInView(const Stmt &node, FunctionFacts &facts) {
  auto site = CallSite::of(node);
  if (!site || !site->object || !site->expr->isGLValue())
    return Polynomial::unknown();
  Polynomial address = traceAccessor(*site, true, facts, [&](const NamedDecl &it) {
    const auto *variable = dyn_cast<VarDecl>(&it);
    return !variable || isHostVariable(*variable) || !facts.variables.isAssigned(*variable);
  });
  bool isBehindPointer = llvm::any_of(address.symbols(), [&](SymbolId id) {
    const Symbol &symbol = facts.symbols[id];
    return symbol.kind == Symbol::Kind::Named && !symbol.operands.empty() && !symbol.type;
  });
  bool isUntraced = facts.symbols.mentions(address, [&](SymbolId id) {
    return facts.symbols[id].expr && facts.tree.regionOf(*facts.symbols[id].expr).end == 0;
  });
  return isBehindPointer && !isUntraced ? address : Polynomial::unknown();
}

constexpr size_t FewestNeighbours = 4;

static const VarDecl *viewOf(const Access &inView) {
  return variableOf(*CallSite::of(*inView.lvalue)->object);
}

static const Access *rivalInView(const Access &update, FunctionFacts &facts) {
  const Loop *loop = facts.loops.around(*update.at);
  if (!loop || !update.lvalue || !isa<CallExpr>(update.lvalue) || !update.reads)
    return nullptr;
  Polynomial address = addressInView(*update.lvalue, facts);
  if (facts.inductions.varies(address, *loop) || facts.tripsOf(*loop).bound.value_or(2) <= 1 ||
      !runsOnEveryIteration(*update.at, *loop, facts))
    return nullptr;
  // A view's own walls are its reports of misuse.
  for (const EffectSite &site : facts.effects.sitesIn(loop->whole))
    if (hasAny(site.effects, Effect::Wall) && !addressInView(*site.at, facts).isKnown())
      return nullptr;
  const Access *rival = nullptr;
  for (const Access &other : facts.effects.accessesIn(loop->repeated)) {
    if (!other.lvalue || !(update.writes || other.writes) || !isMemoryAccess(other, facts) ||
        !ASTContext::hasSameUnqualifiedType(other.type, update.type))
      continue;
    Polynomial inView = addressInView(*other.lvalue, facts);
    if (!update.writes && inView.isKnown() && viewOf(other) == viewOf(update))
      return nullptr;
    if (!rival && (inView.isKnown() ? !(inView.variablePart() == address.variablePart())
                                    : overlapOf(update, other, facts) >= Overlap::Possible))
      rival = &other;
  }
  return rival;
}

const Access *rivalOfTotalInView(const Access &update, FunctionFacts &facts) {
  return update.writes ? rivalInView(update, facts) : nullptr;
}

const Access *rivalOfLoadInView(const Access &load, FunctionFacts &facts) {
  return load.writes ? nullptr : rivalInView(load, facts);
}

std::vector<SmallVector<const Access *, 4>> findNeighboursInViews(FunctionFacts &facts) {
  std::map<std::tuple<unsigned, bool, Polynomial>, std::map<Integer, const Access *>> rows;
  for (const Access &access : facts.effects.accesses())
    if (isa_and_nonnull<CallExpr>(access.lvalue) && access.type->isBuiltinType() &&
        access.reads != access.writes)
      if (Polynomial address =
              facts.symbols.unwrapWide(addressInView(*access.lvalue, facts)).asMeant();
          address.isKnown())
        rows[{facts.flow.positionOf(access).block->getBlockID(), access.writes,
              address.variablePart()}]
            .emplace(address.constantTerm(), &access);
  std::vector<SmallVector<const Access *, 4>> found;
  for (const auto &[key, row] : rows) {
    Integer size = facts.values.sizeOf(row.begin()->second->type).value_or(WidestAccess);
    SmallVector<const Access *, 4> run;
    for (Integer at = row.begin()->first;
         row.contains(at) && at + size - row.begin()->first <= WidestAccess; at += size)
      run.push_back(row.at(at));
    auto [first, last] = std::ranges::minmax(run, {}, &Access::node);
    // Fewer are usually a stencil, whose lanes overlap.
    if (run.size() >= FewestNeighbours &&
        llvm::any_of(facts.effects.accessesIn(Region{first->node, last->node}),
                     [&](const Access &it) {
                       return it.lvalue && isMemoryAccess(it, facts) && it.writes != first->writes;
                     }))
      found.push_back(std::move(run));
  }
  return found;
}

} // namespace clang::gputidy
