#include "gpu-tidy/analysis/loops/Invariance.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

/// The rest of a longer chain is found once its start has moved.
constexpr Limit Chain{32, "definitions that move together"};

/// Nothing but this function's reads can reach it, so no callee can change it.
static bool isReadOnlyRestrict(Origin origin, FunctionFacts &facts) {
  if (!facts.objects.isRestrict(origin) || !facts.effects.writesTo(origin).empty() ||
      !isa<ParmVarDecl>(origin.decl) || facts.variables.isUsedInLambda(*cast<VarDecl>(origin.decl)))
    return false;
  // A callee that is handed the pointer can cast `const` away, or write to a mutable field.
  llvm::SmallPtrSet<const Stmt *, 8> followed;
  for (const Access *read : facts.effects.accessesTo(origin)) {
    const Expr *part = read->lvalue;
    while (part && objectOf(*part))
      part = objectOf(*part);
    if (const Expr *pointer = part ? pointerOf(*part) : nullptr)
      followed.insert(&written(*pointer));
  }
  return origin.decl->getType()->getPointeeType().isConstQualified() &&
         llvm::all_of(facts.tree.nodes(), [&](const Stmt *node) {
           const auto *name = dyn_cast<DeclRefExpr>(node);
           return !name || name->getDecl() != origin.decl || followed.contains(node);
         });
}

/// Nothing that one iteration does to the variable could reach the next, were it declared once.
static bool startsAlikeEachTime(const VarDecl &variable, FunctionFacts &facts) {
  if (!variable.getType()->isReferenceType())
    return !facts.variables.isEverChanged(variable);
  // A reference to a temporary owns it.
  QualType target = variable.getType().getNonReferenceType();
  return !isa<ExprWithCleanups>(variable.getInit()) ||
         (target.isConstQualified() && target->isScalarType());
}

const Expr *Invariance::valueOf(const Access &definition) {
  GPU_TIDY_ASSERT(definition.writes, "a definition writes");
  if (definition.declared) {
    // A template's `T x(a)` may call any constructor, and its argument list has no type.
    const Expr *init = definition.declared->getInit();
    return isa_and_nonnull<ParenListExpr>(init) ? nullptr : init;
  }
  auto binary = binaryOf(*definition.at);
  return binary && binary->opcode == BO_Assign ? binary->right : nullptr;
}

const Access *Invariance::declarationInside(const Stmt &node, const Loop &loop,
                                            bool &isInside) const {
  const auto *name = dyn_cast<DeclRefExpr>(&node);
  const ValueDecl *decl = name ? name->getDecl() : nullptr;
  if (const auto *binding = dyn_cast_or_null<BindingDecl>(decl))
    decl = binding->getDecomposedDecl();
  const DeclStmt *declaration = decl ? facts.tree.declarationOf(*decl) : nullptr;
  isInside = declaration && facts.tree.contains(loop.whole, *declaration);
  if (isInside)
    for (const Access &access : facts.effects.accessesAt(*declaration))
      if (access.declared == decl)
        return &access;
  return nullptr;
}

bool Invariance::canMoveAssignment(const Access &assignment, const Loop &loop) {
  const VarDecl *variable = assignment.lvalue ? variableOf(*assignment.lvalue) : nullptr;
  if (!variable || !facts.definitions.isPlainLocal(*variable))
    return false;
  Position position = facts.flow.positionOf(assignment);
  for (const Access *other : facts.effects.accessesTo(assignment.origin, loop.whole))
    if (other != &assignment &&
        (other->writes || !facts.flow.dominates(position, facts.flow.positionOf(*other))))
      return false;
  if (isDeadAfter(*variable, loop, facts))
    return true;
  auto preconditions = preconditionsOf(*assignment.at, loop, facts);
  return preconditions && preconditions->empty();
}

bool Invariance::canMove(const Access &definition, const Loop &loop) {
  if (auto [entry, isNew] = movable.try_emplace({&definition, &loop}, false); !isNew)
    return entry->second;
  const Expr *value = valueOf(definition);
  const Stmt *statement = facts.tree.statementOf(*definition.at);
  if (!value || !statement || !facts.tree.contains(*loop.body, *statement))
    return false;
  bool canLeave = false;
  if (const VarDecl *variable = definition.declared)
    canLeave = statement == definition.at && !isa<DecompositionDecl>(variable) &&
               !variable->getType().isVolatileQualified() &&
               startsAlikeEachTime(*variable, facts) &&
               facts.effects.effectsAt(*statement) == Effect::None;
  else
    canLeave = isa<Expr>(statement) && &written(*cast<Expr>(statement)) == definition.at &&
               canMoveAssignment(definition, loop);
  canLeave = canLeave && isInvariant(*value, loop);
  if (Motion motion; canLeave) {
    collect(definition, loop, motion);
    canLeave = !Chain.isPassedBy(motion.definitions.size());
  }
  return movable[{&definition, &loop}] = canLeave;
}

Invariance::Verdict Invariance::judgeAgainstWrites(const Access &read, const Loop &loop) {
  Effect effects = facts.effects.effectsIn(loop.whole);
  if (hasAny(effects, Effect::NotInlined) && isReadOnlyRestrict(read.origin, facts))
    effects &= ~Effect::Opaque;
  if (facts.objects.isReachedBy(read.origin, effects))
    return {};

  Verdict verdict{.isInvariant = true};
  auto consider = [&](const Access &write) {
    Overlap overlap = overlapOf(read, write, facts);
    if (overlap == Overlap::Never)
      return true;
    if (overlap <= Overlap::Possible) {
      // The optimizer need not mind stores on the way out, but a fix may read after them.
      if (llvm::all_of(facts.effects.writesTo(write.origin, loop.whole), [&](const Access *it) {
            return leavesWithout(*it, read, loop.exit, facts);
          }))
        overlap = Overlap::Unlikely;
      if (llvm::none_of(verdict.hazards, [&](const Hazard &it) {
            return it.write->origin == write.origin && it.overlap == overlap &&
                   sliceOf(*it.write, facts) == sliceOf(write, facts);
          }))
        verdict.hazards.push_back({&read, &write, overlap});
      return true;
    }
    if (verdict.definition || write.origin != read.origin || !canMove(write, loop))
      return false;
    verdict.definition = &write;
    return true;
  };
  auto writes = facts.accesses.rivalsOf(read, loop, AccessIndex::Wanted::Writes);
  verdict.isInvariant = writes && llvm::all_of(llvm::make_pointee_range(*writes), consider);
  return verdict;
}

const Invariance::Verdict &Invariance::judge(const Access &read, const Loop &loop) {
  auto [entry, isNew] = verdicts.try_emplace({&read, &loop});
  if (isNew)
    entry->second = judgeAgainstWrites(read, loop);
  return entry->second;
}

bool Invariance::isNodeInvariant(const Stmt &node, const Loop &loop, const Expr *ignored) {
  if (!isa<Expr>(node) || isa<LambdaExpr, StmtExpr, PackExpansionExpr>(node) ||
      hasAny(facts.effects.effectsAt(node), Effect::Wall | Effect::MayNotReturn))
    return false;
  bool isInside = false;
  const Access *declaration = declarationInside(node, loop, isInside);
  if (isInside && (!declaration || !canMove(*declaration, loop)))
    return false;
  for (const Stmt *child : node.children())
    if (child && facts.tree.parentOf(*child) == &node && !isInvariant(*child, loop))
      return false;
  return llvm::all_of(facts.effects.accessesAt(node), [&](const Access &access) {
    return (ignored && access.lvalue == ignored) ||
           (!access.writes && judge(access, loop).isInvariant);
  });
}

bool Invariance::isInvariant(const Stmt &node, const Loop &loop, const Expr *ignored) {
  if (loop.isIrregular)
    return false;
  if (ignored)
    return isNodeInvariant(node, loop, ignored);
  if (auto known = nodes.find({&node, &loop}); known != nodes.end())
    return known->second;
  bool invariant = isNodeInvariant(node, loop, nullptr);
  return nodes[{&node, &loop}] = invariant;
}

void Invariance::collect(const Access &definition, const Loop &loop, Motion &motion) {
  if (motion.definitions.contains(&definition))
    return;
  collect(*valueOf(definition), loop, nullptr, motion);
  motion.definitions.insert(&definition);
}

void Invariance::collect(const Stmt &root, const Loop &loop, const Expr *ignored, Motion &motion) {
  for (const Stmt *node : facts.tree.nodesIn(root)) {
    bool isInside = false;
    if (const Access *declaration = declarationInside(*node, loop, isInside))
      collect(*declaration, loop, motion);
  }
  for (const Access &access : facts.effects.accessesIn(root)) {
    if (ignored && access.lvalue == ignored)
      continue;
    const Verdict &verdict = judge(access, loop);
    if (verdict.definition)
      collect(*verdict.definition, loop, motion);
    motion.hazards.append(verdict.hazards);
  }
}

std::optional<Motion> Invariance::motionOf(const Expr &expr, const Loop &loop) {
  if (!isInvariant(expr, loop))
    return std::nullopt;
  Motion motion;
  collect(expr, loop, nullptr, motion);
  return motion;
}

std::optional<Motion> Invariance::motionOfAddress(const Expr &lvalue, const Loop &loop) {
  if (!isInvariant(lvalue, loop, &lvalue))
    return std::nullopt;
  Motion motion;
  collect(lvalue, loop, &lvalue, motion);
  return motion;
}

std::optional<Motion> Invariance::motionOf(const Access &definition, const Loop &loop) {
  if (!canMove(definition, loop))
    return std::nullopt;
  Motion motion;
  collect(definition, loop, motion);
  return motion;
}

} // namespace clang::gputidy
