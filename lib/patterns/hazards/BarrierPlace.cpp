#include "BarrierPlace.h"

namespace clang::gputidy {

static bool isPassedByAll(const Moment &moment) {
  for (const Nest *nest = moment.nest; nest; nest = nest->outer)
    if (nest->isDivergent)
      return false;
  return !hasAny(moment.guard->roles, Role::Thread);
}

const Seam *barrierPlaceFor(const Touch &first, const Touch &later, const FunctionDecl &function,
                            KernelModel &model) {
  Guards &guards = model.terms.guards;
  llvm::DenseSet<std::pair<const Stmt *, unsigned>> partial;
  for (const Seam &seam : model.seams)
    if (!isPassedByAll(seam.moment))
      partial.insert({seam.statement, seam.isAfter});

  // The outermost runs least often. A loop's own end is where authors put the barrier.
  auto rank = [&](const Seam &seam) {
    const Nest *nest = seam.moment.nest;
    bool endsIteration = seam.isAfter && nest && !nest->callee &&

                         llvm::is_contained(loopBodyOf(*nest->at)->children(), seam.statement);
    return std::tuple(nest ? nest->depth : 0, !endsIteration, seam.moment.guard->length);
  };
  const Seam *best = nullptr;
  for (const Seam &seam : model.seams) {
    const Moment &at = seam.moment;
    if (at.order > first.order && at.order < later.order && at.function == &function &&
        !partial.contains({seam.statement, seam.isAfter}) &&
        guards.given(guards.given(at.guard, first.guard), later.guard) == Always &&
        (!best || rank(seam) <= rank(*best)))
      best = &seam;
  }
  return model.isWhole ? best : nullptr;
}

} // namespace clang::gputidy
