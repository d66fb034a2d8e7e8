#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/target/Intrinsics.h"

namespace clang::gputidy {

constexpr Integer AlwaysUnrolled = 3;
constexpr Integer UsuallyUnrolled = 64;

OptimizerModel::Unrolling OptimizerModel::unrollingOf(const Loop &loop) {
  auto bound = facts.tripsOf(loop).bound;
  LoopRequests requests = requestsOf(loop, facts.context);
  if (bound && (requests.wantsFullUnroll() || *bound <= std::max(requests.factor, AlwaysUnrolled)))
    return Unrolling::Certain;
  if (requests.wantsFullUnroll() && !hasRunTimeCount(loop, facts))
    return Unrolling::OnceCounted;
  return bound && *bound <= UsuallyUnrolled ? Unrolling::Usual : Unrolling::Unlikely;
}

Integer OptimizerModel::copiesAskedOf(const Loop &loop) {
  const TripCount &trips = facts.tripsOf(loop);
  LoopRequests requests = requestsOf(loop, facts.context);
  return requests.wantsFullUnroll()
             ? trips.exact.value_or(0)
             : std::min(requests.factor, trips.bound.value_or(requests.factor));
}

bool OptimizerModel::forbidsRemainder(const Loop &loop, Dialect vendor) const {
  // nvcc does make a remainder loop around convergent operations.
  if (vendor != Dialect::Hip || facts.tripsOf(loop).exact)
    return false;
  return llvm::any_of(facts.effects.sitesIn(loop.repeated), [](const EffectSite &it) {
    return hasAny(it.effects, Effect::Barrier | Effect::CrossLane) || isa<AsmStmt>(it.at) ||
           barrierScopeOf(*it.at) == BarrierScope::Wave;
  });
}

/// Of the whole function for no loop.
Integer OptimizerModel::sizeOf(const Loop *loop) {
  if (auto known = sizes.find(loop); known != sizes.end())
    return known->second;
  constexpr Integer Largest = Integer(1) << 40;
  Integer size = 0;
  Region body = facts.tree.regionOf(loop ? *loop->body : *facts.function.getBody());
  for (unsigned node = body.begin; node < body.end; ++node)
    if (facts.loops.around(node) == loop)
      size += facts.effects.costOf(node);
  auto add = [&](const Loop &inner) {
    Integer copies = std::min(facts.tripsOf(inner).exact.value_or(1), Largest);
    size = std::min(size + copies * sizeOf(&inner), Largest);
  };
  if (loop)
    llvm::for_each(llvm::make_pointee_range(loop->children), add);
  else
    for (const Loop &outermost : facts.loops.all())
      if (!outermost.parent)
        add(outermost);
  return sizes[loop] = std::max<Integer>(size, 1);
}

const Hazard *OptimizerModel::blockerAmong(ArrayRef<Hazard> hazards) {
  const auto *found =
      llvm::find_if(hazards, [](const Hazard &it) { return it.overlap == Overlap::Possible; });
  return found == hazards.end() ? nullptr : found;
}

} // namespace clang::gputidy
