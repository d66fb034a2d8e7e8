#include "gpu-tidy/patterns/AddressWalks.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/VectorTypes.h"
#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

namespace {

using Unrolling = OptimizerModel::Unrolling;

class AddressFinder {
public:
  AddressFinder(FunctionFacts &facts, Invariance &invariance)
      : facts(facts), invariance(invariance) {}

  void consider(const Access &access, const IndexSite &site, const Loop &loop) {
    bool isVector = !access.type.isNull() && vectorShapeOf(access.type);
    if (!seen.insert(site.expr).second ||
        (isVector && !runsOnEveryIteration(*access.at, loop, facts)))
      return;
    Polynomial offset;
    for (const IndexSite::Index &index : site.indices)
      offset = offset + facts.values.valueOf(*index.expr) * index.scale;
    if (facts.inductions.varies(facts.values.valueOf(*site.base), loop) || loadsIndex(site, loop))
      return;
    if (isVector && !facts.inductions.varies(offset, loop))
      addStill(access, site, loop);
    else if (followsCounter(offset, loop) && !isPlain(offset, site, *facts.tripsOf(loop).counter) &&
             !hasUnitStride(offset, site, loop))
      addToWalk(access, site, offset, loop);
  }

  LoopAddresses found;

private:
  /// It moves at a fixed stride, by the loop's counter and by no running offset.
  bool followsCounter(const Polynomial &offset, const Loop &loop) {
    const Induction *counter = facts.tripsOf(loop).counter;
    Polynomial stride = facts.inductions.strideOf(offset, loop);
    return counter && stride.isKnown() && !(stride == 0) &&
           llvm::none_of(facts.inductions.of(loop), [&](const Induction &it) {
             return &it != counter && facts.inductions.dependsOn(offset, it);
           });
  }

  void addToWalk(const Access &access, const IndexSite &site, const Polynomial &offset,
                 const Loop &loop) {
    bool mayWrap = facts.inductions.mayWrap(
        facts.inductions.conditionsAt(*access.at).simplified(offset), loop);
    bool usesPointer = mayWrap || site.indices.size() > 1 || !isa<ArraySubscriptExpr>(site.expr);
    auto inElements = [&](const Polynomial &bytes) {
      return facts.symbols.unwrapWide(bytes).asMeant().dividedBy(site.elementSize);
    };
    Polynomial elements = inElements(offset);
    Polynomial step = inElements(facts.inductions.strideOf(offset, loop));
    if (!elements.isKnown() || !step.isKnown())
      return;
    // One offset serves any array, but a pointer only its own. An index that may wrap is worked out
    // once for all its arrays, so that only a pointer for each of them saves it.
    Polynomial base = usesPointer && !mayWrap ? facts.values.valueOf(*site.base) : Polynomial();
    auto [entry, isNew] =
        indices.try_emplace({&loop, elements.variablePart(), base, mayWrap}, found.walks.size());
    if (isNew)
      found.walks.push_back({&loop, {}, step, mayWrap, usesPointer, Space::Shared});
    AddressWalk &walk = found.walks[entry->second];
    if (Space space = facts.objects.likelySpaceOf(access.origin); space != Space::Shared)
      walk.space = space;
    walk.sites.push_back(site);
  }

  void addStill(const Access &access, const IndexSite &site, const Loop &loop) {
    const Expr &address = addressIn(site);
    auto motion = invariance.motionOf(address, loop);
    bool canMoveWhole =
        !access.writes && access.lvalue && invariance.motionOf(*access.lvalue, loop);
    if (motion && !canMoveWhole && binaryOf(address) && !isConstant(address, facts.context))
      found.still.push_back({&loop, site, std::move(*motion)});
  }

  /// `a[i]` and `a[i + 1]`, which a load instruction takes as they are.
  bool isPlain(const Polynomial &offset, const IndexSite &site, const Induction &counter) {
    Polynomial moving = facts.symbols.unwrap(offset, [](SymbolId) { return true; }).variablePart();
    return moving == Polynomial::of(counter.symbol) * site.elementSize;
  }

  /// `a[base + i]` in `int` or wider, which every compiler turns into a running pointer.
  bool hasUnitStride(const Polynomial &offset, const IndexSite &site, const Loop &loop) {
    QualType type = written(*site.indices.back().expr).getType();
    auto step =
        facts.symbols.unwrapWide(facts.inductions.strideOf(offset, loop)).asMeant().constant();
    return step && magnitude(*step) == site.elementSize && !type->isDependentType() &&
           (!facts.inductions.mayWrap(offset, loop) || facts.context.getTypeSize(type) > 32);
  }

  bool loadsIndex(const IndexSite &site, const Loop &loop) {
    return llvm::any_of(site.indices, [&](const IndexSite::Index &index) {
      return llvm::any_of(facts.effects.accessesIn(*index.expr), [&](const Access &read) {
        return isMemoryAccess(read, facts) && loop.repeated.contains(read.node);
      });
    });
  }

  FunctionFacts &facts;
  Invariance &invariance;
  std::map<std::tuple<const Loop *, Polynomial, Polynomial, bool>, size_t> indices;
  llvm::SmallPtrSet<const Expr *, 8> seen;
};

} // namespace

LoopAddresses findLoopAddresses(FunctionFacts &facts, Invariance &invariance,
                                OptimizerModel &optimizer) {
  AddressFinder finder(facts, invariance);
  for (const Access &access : facts.effects.accesses()) {
    const Loop *loop = facts.loops.around(*access.at);
    if (!loop || !isMemoryAccess(access, facts) || !facts.tree.contains(*loop->body, *access.at))
      continue;
    // In an unrolled loop the indices become constant offsets.
    if (auto site = indexSiteOf(access, facts);
        site && optimizer.unrollingOf(*loop) != Unrolling::Certain)
      finder.consider(access, *site, *loop);
  }
  return std::move(finder.found);
}

const Expr &addressIn(const IndexSite &site) {
  return isa<ArraySubscriptExpr>(site.expr) ? written(*site.indices.back().expr) : *site.expr;
}

bool isIdiomatic(const AddressWalk &walk, FunctionFacts &facts) {
  const Induction *counter = facts.tripsOf(*walk.loop).counter;
  constexpr Integer LongestRecord = 4;
  return magnitude(walk.step.constant().value_or(LongestRecord + 1)) <= LongestRecord ||
         (counter && walk.step == counter->step);
}

bool mayBeUnrolled(const Loop &loop, FunctionFacts &facts, OptimizerModel &optimizer) {
  return optimizer.unrollingOf(loop) != Unrolling::Unlikely ||
         (!hasRunTimeCount(loop, facts) && hasTemplateCount(loop, facts));
}

} // namespace clang::gputidy
