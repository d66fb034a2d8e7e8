#include "gpu-tidy/patterns/InvariantValues.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/analysis/values/ValueUse.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

namespace {

class InvariantFinder {
public:
  InvariantFinder(FunctionFacts &facts, Invariance &invariance)
      : facts(facts), tree(facts.tree), invariance(invariance) {}

  std::vector<InvariantValue> run() {
    for (const Loop &loop : facts.loops.all())
      if (!loop.parent)
        visit(*loop.stmt);
    return std::move(candidates);
  }

private:
  void visit(const Stmt &node) {
    const Loop *loop = facts.loops.around(node);
    if (isa<Expr>(node) && isCheapThroughout(node))
      return;
    if (loop && (takeDefinition(node, *loop) || takeExpression(node, *loop)))
      return;
    for (const Stmt *child : node.children())
      if (child && tree.parentOf(*child) == &node)
        visit(*child);
  }

  /// No part of it loads, writes or is costly, so none needs the question whether it could move.
  bool isCheapThroughout(const Stmt &node) const {
    return llvm::none_of(facts.effects.accessesIn(node),
                         [&](const Access &access) {
                           return access.writes || isMemoryAccess(access, facts);
                         }) &&
           !hasAny(facts.effects.effectsIn(node), Effect::Costly);
  }

  bool takeDefinition(const Stmt &node, const Loop &innermost) {
    const auto *declaration = dyn_cast<DeclStmt>(&node);
    if ((declaration ? !declaration->isSingleDecl() : !assignedBy(node)) ||
        !isa_and_nonnull<CompoundStmt>(tree.parentOf(*tree.statementOf(node))))
      return false;
    ArrayRef<Access> accesses = facts.effects.accessesAt(node);
    if (accesses.size() != 1 || !accesses.front().origin.isLocal() ||
        !isValueType(accesses.front().type))
      return false;
    const Access &definition = accesses.front();
    const Expr *stored = Invariance::valueOf(definition);
    if (!stored)
      return false;
    const Expr &value = written(*stored);
    if (!isWorthMoving(value) && !computesFloat(value) && !continuesChain(value))
      return false;
    const Loop *loop = outermostLeft(
        innermost, [&](const Loop &it) { return invariance.motionOf(definition, it).has_value(); });
    if (!loop || runsOnce(value))
      return false;
    reported.insert(definition.origin);
    candidates.push_back({&value, &definition, loop});
    return true;
  }

  bool takeExpression(const Stmt &node, const Loop &innermost) {
    const auto *expr = dyn_cast<Expr>(&node);
    if (!expr || &written(*expr) != expr || !isWholeValue(*expr) ||
        !invariance.motionOf(*expr, innermost))
      return false;
    if (!isWorthMoving(*expr) || isLoopFlag(*expr, innermost) || runsOnce(*expr))
      return true;
    if (mayFuseWithAdd(*expr, tree))
      return false;
    const Loop *loop = outermostLeft(
        innermost, [&](const Loop &it) { return invariance.motionOf(*expr, it).has_value(); });
    if (!loop)
      return true;
    llvm::FoldingSetNodeID shape = identityOf(*expr, facts.context);
    shape.AddPointer(loop);
    auto [first, isNew] = byShape.try_emplace(shape, candidates.size());
    if (isNew)
      candidates.push_back({expr, nullptr, loop});
    else
      candidates[first->second].repeats.push_back(expr);
    return true;
  }

  const Loop *outermostLeft(const Loop &innermost, llvm::function_ref<bool(const Loop &)> leaves) {
    const Loop *outermost = nullptr;
    for (const Loop *loop = &innermost; loop && leaves(*loop); loop = loop->parent)
      if (facts.tripsOf(*loop).bound.value_or(2) > 1)
        outermost = loop;
    return outermost;
  }

  static bool isValueType(QualType type) {
    return !type.isNull() && !type->isReferenceType() && !type->isArrayType() &&
           (type->isArithmeticType() || type->isPointerType() || type->isEnumeralType() ||
            type->isDependentType() || isSdkValueType(type));
  }

  bool isWholeValue(const Expr &expr) const {
    if (!isValueType(expr.getType()) || isa<InitListExpr, ParenListExpr, OverloadExpr>(expr) ||
        expr.getType()->isFunctionPointerType() || tree.isStatement(expr))
      return false;
    if (const Access *access = facts.effects.accessOf(expr))
      return !access->writes;
    if (expr.isTypeDependent())
      return !namesStorage(expr) && !objectOf(expr) && !isa<DependentScopeDeclRefExpr>(expr);
    const auto *use = dyn_cast_or_null<ImplicitCastExpr>(tree.parentOf(tree.withParentheses(expr)));
    return expr.isPRValue() || (use && use->getCastKind() == CK_LValueToRValue);
  }

  /// A loop that only waits for memory to change is wrong in a way that hoisting does not mend.
  bool isLoopFlag(const Expr &expr, const Loop &loop) {
    return loop.condition && tree.contains(*loop.condition, expr) &&
           invariance.motionOf(*loop.condition, loop);
  }

  bool isConstantValue(const Expr &expr) const {
    return llvm::none_of(tree.nodesIn(expr),
                         [&](const Stmt *node) {
                           const auto *part = dyn_cast<Expr>(node);
                           return part && threadIndexOf(*part);
                         }) &&
           llvm::all_of(facts.effects.accessesIn(expr), [&](const Access &access) {
             const VarDecl *variable = access.origin.variable();
             return variable && variable->getInit() && !isa<ParmVarDecl>(variable) &&
                    !facts.variables.isEverChanged(*variable) &&
                    (variable->isConstexpr() || isConstant(*variable->getInit(), facts.context));
           });
  }

  bool isWorthMoving(const Expr &expr) const {
    return (hasAny(facts.effects.effectsIn(expr), Effect::Costly) || firstLoadIn(expr, facts)) &&
           !isConstantValue(expr);
  }

  bool computesFloat(const Expr &expr) const {
    return expr.getType()->hasFloatingRepresentation() && !isConstantValue(expr) &&
           llvm::any_of(tree.nodesIn(expr), [&](const Stmt *node) {
             return (binaryOf(*node) || isa<CallExpr>(node)) &&
                    cast<Expr>(node)->getType()->hasFloatingRepresentation();
           });
  }

  bool continuesChain(const Expr &expr) const {
    return llvm::any_of(facts.effects.accessesIn(expr),
                        [&](const Access &read) { return reported.contains(read.origin); });
  }

  /// Runs in one iteration at most, or on the way out, so moving it saves nothing.
  bool runsOnce(const Expr &value) {
    const Loop &loop = *facts.loops.around(value);
    const CFGBlock &block = *facts.flow.positionOf(value).block;
    if (runsOnEveryIteration(value, loop, facts))
      return false;
    if (&block != loop.header && !FlowGraph::reaches(block, *loop.latch, loop.header))
      return true;
    return llvm::any_of(facts.inductions.conditionsAt(value).facts(), [&](const Comparison &fact) {
      Polynomial stride = facts.inductions.strideOf(fact.slack, loop);
      return fact.kind == Comparison::Kind::Zero && stride.isKnown() && !(stride == 0);
    });
  }

  FunctionFacts &facts;
  const SyntaxTree &tree;
  Invariance &invariance;
  std::vector<InvariantValue> candidates;
  std::map<llvm::FoldingSetNodeID, size_t> byShape;
  std::set<Origin> reported;
};

bool surelyRuns(const InvariantValue &invariant, const Access &load, FunctionFacts &facts) {
  auto runs = [&](const Stmt *it) {
    return preconditionsOf(*it, *facts.loops.around(*it), facts).has_value();
  };
  return runs(load.at) || llvm::any_of(invariant.repeats, runs);
}

} // namespace

std::vector<InvariantValue> findInvariantValues(FunctionFacts &facts, Invariance &invariance) {
  return InvariantFinder(facts, invariance).run();
}

const Access *firstLoadIn(const Expr &expr, FunctionFacts &facts) {
  for (const Access &access : facts.effects.accessesIn(expr))
    if (isMemoryAccess(access, facts))
      return &access;
  return nullptr;
}

bool isBookkeeping(const Expr &value, FunctionFacts &facts) {
  return firstLoadIn(value, facts) && !hasAny(facts.effects.effectsIn(value), Effect::Costly) &&
         llvm::all_of(facts.effects.accessesIn(value), [&](const Access &read) {
           if (!isMemoryAccess(read, facts))
             return true;
           const auto *member = dyn_cast_or_null<MemberExpr>(read.lvalue);
           return read.lvalue &&
                  (read.type->isPointerType() || (member && member->isImplicitAccess()) ||
                   (variableOf(*read.lvalue) &&
                    facts.objects.likelySpaceOf(read.origin) != Space::Shared));
         });
}

bool isOneOfManyBranches(const Expr &value, const Loop &loop, const SyntaxTree &tree) {
  unsigned conditions = 0;
  for (const Stmt *inner = &value; inner != loop.stmt; inner = tree.parentOf(*inner)) {
    const Stmt *outer = tree.parentOf(*inner);
    if (const auto *choice = dyn_cast<SwitchStmt>(outer); choice && inner == choice->getBody())
      return true;
    // One value of many, as in `at == 0 ? in[n - 1] : in[at - 1]`.
    if (const auto *choice = dyn_cast<ConditionalOperator>(outer);
        choice && inner == choice->getTrueExpr())
      if (auto test = binaryOf(written(*choice->getCond())); test && test->opcode == BO_EQ)
        return true;
    if (const auto *branch = dyn_cast<IfStmt>(outer))
      conditions += inner != branch->getCond() && !branch->isConstexpr();
  }
  return conditions > 1;
}

bool isSeldomNeeded(const InvariantValue &invariant, const SyntaxTree &tree) {
  const Loop &loop = *invariant.loop;
  return isOneOfManyBranches(*invariant.value, loop, tree) &&
         llvm::all_of(invariant.repeats, [&](const Expr *it) {
           return !tree.contains(*loop.stmt, *it) || isOneOfManyBranches(*it, loop, tree);
         });
}

std::optional<Obstacle> obstacleTo(const InvariantValue &invariant, Invariance &invariance,
                                   FunctionFacts &facts) {
  const Expr &value = *invariant.value;
  const Loop &loop = *invariant.loop;
  const Access *first = firstLoadIn(value, facts);
  if (!first)
    return std::nullopt;
  auto motion = invariant.motionOutOf(loop, invariance);
  GPU_TIDY_ASSERT(motion, "the value can leave its loop");
  // Once a helper is inlined, the optimizer sees that only one of the two is in shared memory.
  auto isShared = [&](const Access *it) {
    return facts.objects.likelySpaceOf(it->origin) == Space::Shared;
  };
  for (const Hazard &hazard : motion->hazards)
    if (hazard.overlap == Overlap::Possible && facts.tree.contains(value, *hazard.read->at) &&
        isMemoryAccess(*hazard.read, facts) && isShared(hazard.read) == isShared(hazard.write))
      return Obstacle{.kind = Obstacle::Kind::Store, .store = hazard.write};
  if (hasAny(facts.effects.effectsIn(loop.repeated), Effect::NotInlined) &&
      facts.objects.likelySpaceOf(first->origin) != Space::Constant)
    for (const EffectSite &site : facts.effects.sitesIn(loop.repeated))
      if (hasAny(site.effects, Effect::NotInlined))
        return Obstacle{.kind = Obstacle::Kind::Call, .call = site.at};
  Position before{loop.header, 0};
  for (const Access &load : facts.effects.accessesIn(value))
    if (isMemoryAccess(load, facts) && !isAlwaysValid(load, facts) &&
        !wasMadeBefore(load, before, false, facts) && !surelyRuns(invariant, load, facts))
      return Obstacle{Obstacle::Kind::Condition};
  return std::nullopt;
}

} // namespace clang::gputidy
