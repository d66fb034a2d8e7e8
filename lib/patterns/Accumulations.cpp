#include "gpu-tidy/patterns/Accumulations.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

bool isUnusedAtomicAdd(const Access &access, const SyntaxTree &tree) {
  const auto *call = cast<CallExpr>(access.at);
  const Stmt *statement = tree.statementOf(*call);
  return callsIntrinsicWith(Trait::Adds, *call) && call->getNumArgs() == 2 &&
         isa_and_nonnull<Expr>(statement) && cast<Expr>(statement)->IgnoreParenCasts() == call;
}

bool Accumulations::isSameLocation(const Access &a, const Access &b) {
  if (!a.lvalue || !b.lvalue || !ASTContext::hasSameUnqualifiedType(a.type, b.type))
    return false;
  if (!a.lvalue->isTypeDependent())
    return overlapOf(a, b, facts) == Overlap::Always;
  return isSameExpression(*a.lvalue, *b.lvalue, facts.context);
}

/// The location is read earlier in the same iteration, in this statement or another.
bool Accumulations::isUpdate(const Access &store, const Loop &loop) {
  if (store.reads)
    return true;
  if (!invariance.motionOfAddress(*store.lvalue, loop))
    return false;
  auto rivals = facts.accesses.rivalsOf(store, loop, AccessIndex::Wanted::All);
  return rivals && llvm::any_of(*rivals, [&](const Access *read) {
           return !read->writes && read->origin == store.origin &&
                  loop.repeated.contains(read->node) &&
                  facts.flow.dominates(facts.flow.positionOf(*read),
                                       facts.flow.positionOf(store)) &&
                  isSameLocation(store, *read);
         });
}

std::optional<Accumulation> Accumulations::accumulationIn(const Access &update, const Loop &loop) {
  Effect walls = Effect::Wall;
  if (update.pointer)
    walls &= ~Effect::Atomic;
  if (hasAny(facts.effects.effectsIn(loop.whole), walls))
    return std::nullopt;
  auto address = update.lvalue ? invariance.motionOfAddress(*update.lvalue, loop)
                               : invariance.motionOf(*update.pointer, loop);
  auto rivals =
      address ? facts.accesses.rivalsOf(update, loop, AccessIndex::Wanted::All) : std::nullopt;
  if (!rivals)
    return std::nullopt;
  Accumulation found{&loop, std::move(*address)};
  for (const Access &other : llvm::make_pointee_range(*rivals)) {
    bool isRepeated = loop.repeated.contains(other.node);
    if (&other == &update || (isRepeated && isSameLocation(update, other)))
      found.uses.push_back(&other);
    else if (Overlap overlap = overlapOf(update, other, facts); overlap != Overlap::Never)
      found.rivals.push_back({&update, &other, overlap});
  }
  llvm::stable_sort(found.rivals,
                    [](const Hazard &a, const Hazard &b) { return a.overlap > b.overlap; });
  return found;
}

SmallVector<Accumulation, 2> Accumulations::ofConditional(const Access &store, const Loop &loop) {
  auto found = store.lvalue && !store.reads && facts.tripsOf(loop).bound.value_or(2) > 1 &&
                       isUpdate(store, loop)
                   ? accumulationIn(store, loop)
                   : std::nullopt;
  if (!found || found->worstOverlap() >= Overlap::Likely ||
      llvm::none_of(found->uses, [&](const Access *it) {
        return !it->writes && runsOnEveryIteration(*it->at, loop, facts);
      }))
    return {};
  found->isConditional = true;
  return {std::move(*found)};
}

SmallVector<Accumulation, 2> Accumulations::of(const Access &access) {
  const Loop *innermost = facts.loops.around(*access.at);
  if (!innermost || !access.writes || !isMemoryAccess(access, facts))
    return {};
  if (!runsOnEveryIteration(*access.at, *innermost, facts))
    return ofConditional(access, *innermost);
  if (access.lvalue ? !isUpdate(access, *innermost)
                    : !access.pointer || !isUnusedAtomicAdd(access, facts.tree))
    return {};
  SmallVector<Accumulation, 2> found;
  for (const Loop *loop = innermost; loop; loop = loop->parent) {
    auto accumulation = accumulationIn(access, *loop);
    if (!accumulation ||
        (!found.empty() && (accumulation->worstOverlap() >= Overlap::Likely ||
                            !runsOnEveryIteration(*found.back().loop->stmt, *loop, facts))))
      break;
    found.push_back(std::move(*accumulation));
  }
  llvm::erase_if(found, [&](const Accumulation &it) {
    return facts.tripsOf(*it.loop).bound.value_or(2) <= 1;
  });
  return found;
}

bool Accumulations::isTreeReduction(const Access &update, const Accumulation &accumulation) {
  const Induction *counter = facts.tripsOf(*accumulation.loop).counter;
  bool isCooperative = (counter && !counter->step.isKnown()) ||
                       facts.objects.likelySpaceOf(update.origin) == Space::Shared;
  return isCooperative &&
         llvm::any_of(facts.effects.accessesTo(update.origin, accumulation.loop->repeated),
                      [&](const Access *other) {
                        return overlapOf(update, *other, facts) != Overlap::Possible &&
                               facts.inductions.varies(facts.values.addressOf(*other),
                                                       *accumulation.loop);
                      });
}

} // namespace clang::gputidy
