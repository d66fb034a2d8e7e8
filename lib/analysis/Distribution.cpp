#include "gpu-tidy/analysis/Distribution.h"

#include "gpu-tidy/analysis/Dependence.h"

#include "llvm/ADT/IntEqClasses.h"

namespace clang::gputidy {
namespace {

/// Each pair is compared.
constexpr size_t MostAccesses = 2000;

SmallVector<const Stmt *> statementsOf(const Loop &loop) {
  if (const auto *block = dyn_cast<CompoundStmt>(loop.body))
    return SmallVector<const Stmt *>(block->body());
  return {loop.body};
}

/// Running the header again gives the same iterations, whatever the body has done.
bool hasRepeatableHeader(const Loop &loop, FunctionFacts &facts) {
  const TripCount &trips = facts.tripsOf(loop);
  if (!isa<ForStmt>(loop.stmt) || !loop.init || !trips.isLeastOfLimits)
    return false;
  Region header{loop.whole.begin, facts.tree.regionOf(*loop.body).begin};
  return llvm::all_of(facts.effects.accessesIn(header), [&](const Access &access) {
    auto inInit = facts.effects.accessesTo(access.origin, facts.tree.regionOf(*loop.init));
    bool isReset =
        !inInit.empty() && llvm::none_of(inInit, [](const Access *it) { return it->reads; });
    return (!access.writes || isReset || access.declared ||
            (access.origin.isLocal() &&
             facts.tree.declarationOf(*access.origin.decl) == loop.init)) &&
           llvm::none_of(facts.effects.accessesIn(*loop.body), [&](const Access &other) {
             return other.writes &&
                    facts.program.overlapOf(access.origin, other.origin) != Overlap::Never;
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
    result.whyNot = "its statements form one shift group";
  else if (!loop.earlyExits.empty() || !loop.continues.empty() || loop.isIrregular)
    result.whyNot = "a jump leaves its body";
  else if (hasAny(facts.effects.effectsIn(loop.whole), Effect::Wall | Effect::MayNotReturn))
    result.whyNot = "it has a barrier, an atomic, a volatile access or an unknown call";
  else if (facts.effects.accessesIn(loop.whole).size() > MostAccesses)
    result.whyNot = "it has too many accesses to compare";
  if (!result.whyNot.empty())
    return result;

  for (auto [position, group] : llvm::enumerate(result.groups))
    for (const StatementGroup &later : ArrayRef(result.groups).drop_front(position + 1))
      for (const Stmt *statement : group)
        for (const Stmt *other : later)
          for (const Access &first : facts.effects.accessesIn(*statement))
            for (const Access &second : facts.effects.accessesIn(*other))
              compare(first, second, loop, facts, result);
  if (!hasRepeatableHeader(loop, facts))
    result.whyNot = "its header may not give the same iterations a second time";
  return result;
}

} // namespace clang::gputidy
