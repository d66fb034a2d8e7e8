#include "gpu-tidy/patterns/Distribution.h"

#include "gpu-tidy/analysis/loops/Dependence.h"
#include "gpu-tidy/analysis/loops/LoopStart.h"

#include "llvm/ADT/IntEqClasses.h"

namespace clang::gputidy {
namespace {

using Obstacle = Distribution::Obstacle;

constexpr Limit Accesses{2000, "accesses that are compared in pairs for distribution"};

SmallVector<const Stmt *> statementsOf(const Loop &loop) {
  if (const auto *block = dyn_cast<CompoundStmt>(loop.body))
    return SmallVector<const Stmt *>(block->body());
  return {loop.body};
}

/// Running the header again gives the same iterations, whatever the body has done.
bool hasRepeatableHeader(const Loop &loop, FunctionFacts &facts) {
  const TripCount &trips = facts.tripsOf(loop);
  auto starts = startsOf(loop, facts);
  if (!isa<ForStmt>(loop.stmt) || !loop.init || !starts || !trips.isLeastOfLimits)
    return false;
  Region header{loop.whole.begin, facts.tree.regionOf(*loop.body).begin};
  return llvm::all_of(facts.effects.accessesIn(header), [&](const Access &access) {
    // A start may read what an earlier one has set, but not what the last run has left.
    const auto *start = starts->find(access.origin.variable());
    bool isReset = start != starts->end() && start->second &&
                   (!access.reads || facts.tree.regionOf(*start->second).end <= access.node);
    return (isReset || (!access.writes && start == starts->end())) &&
           llvm::none_of(facts.effects.accessesIn(*loop.body), [&](const Access &other) {
             return other.writes &&
                    facts.objects.overlapOf(access.origin, other.origin) != Overlap::Never;
           });
  });
}

void compare(const Access &first, const Access &second, const Loop &loop, FunctionFacts &facts,
             Distribution &result) {
  Dependence dependence = dependenceOf(first, second, loop, facts);
  if (dependence.kind == Dependence::Kind::IfOverlapping) {
    result.hazards.push_back({&first, &second, dependence.overlap});
    return;
  }
  result.assumesNoWrap |= dependence.assumesNoWrap;
  bool isKnown = dependence.kind == Dependence::Kind::Known;
  bool secondGoesFirst = dependence.distances.lowest < 0 ||
                         (dependence.distances.lowest == 0 && second.node < first.node);
  if ((isKnown ? secondGoesFirst : dependence.kind == Dependence::Kind::Unknown) &&
      (!result.conflict || (isKnown && !result.conflict->isCertain)))
    result.conflict = {&second, &first, isKnown};
}

} // namespace

SmallVector<StatementGroup> shiftGroupsOf(const Loop &loop, FunctionFacts &facts) {
  SmallVector<const Stmt *> statements = statementsOf(loop);
  llvm::erase_if(statements, llvm::IsaPred<NullStmt>);
  std::set<const Decl *> setInBody;
  for (const Access &access : facts.effects.accessesIn(*loop.body))
    if (access.writes && access.origin.isLocal() &&
        (access.declared || !access.origin.decl->getType()->isArrayType()))
      setInBody.insert(access.origin.decl);

  llvm::IntEqClasses classes(statements.size());
  std::map<const Decl *, unsigned> firstUse;
  std::optional<unsigned> lastUnseen;
  for (auto [index, statement] : llvm::enumerate(statements)) {
    auto join = [&, at = index](const Decl *decl) {
      classes.join(firstUse.try_emplace(decl, at).first->second, at);
    };
    for (const Access &access : facts.effects.accessesIn(*statement))
      if (setInBody.contains(access.origin.decl))
        join(access.origin.decl);
    for (const Stmt *node : facts.tree.nodesIn(*statement))
      if (const auto *name = dyn_cast<DeclRefExpr>(node);
          name && firstUse.contains(name->getDecl()))
        join(name->getDecl());
    if (lastUnseen)
      classes.join(*lastUnseen, index);
    if (const auto *declaration = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declaration->decls()) {
        join(decl);
        // Uses of a type or a compile-time constant do not all show in the tree.
        if (!isa<VarDecl>(decl) || cast<VarDecl>(decl)->isConstexpr())
          lastUnseen = index;
      }
  }
  classes.compress();
  SmallVector<StatementGroup> groups(classes.getNumClasses());
  for (auto [index, statement] : llvm::enumerate(statements))
    groups[classes[index]].push_back(statement);
  return groups;
}

Distribution distributionOf(const Loop &loop, FunctionFacts &facts) {
  Distribution result{shiftGroupsOf(loop, facts)};
  if (result.groups.size() < 2)
    result.whyNot = Obstacle::OneGroup;
  else if (!loop.earlyExits.empty() || !loop.continues.empty() || loop.isIrregular)
    result.whyNot = Obstacle::Jump;
  else if (hasAny(facts.effects.effectsIn(loop.whole), Effect::Wall | Effect::MayNotReturn))
    result.whyNot = Obstacle::Wall;
  else if (Accesses.isPassedBy(facts.effects.accessesIn(loop.whole).size()))
    result.whyNot = Obstacle::TooManyAccesses;
  if (result.whyNot)
    return result;

  for (auto [position, group] : llvm::enumerate(result.groups))
    for (const StatementGroup &later : ArrayRef(result.groups).drop_front(position + 1))
      for (const Stmt *statement : group)
        for (const Stmt *other : later)
          for (const Access &first : facts.effects.accessesIn(*statement))
            for (const Access &second : facts.effects.accessesIn(*other))
              compare(first, second, loop, facts, result);
  if (!hasRepeatableHeader(loop, facts))
    result.whyNot = Obstacle::Header;
  return result;
}

} // namespace clang::gputidy
