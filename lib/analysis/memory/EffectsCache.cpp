#include "gpu-tidy/analysis/memory/EffectsCache.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

namespace clang::gputidy {

/// A callee's loops have no known count here, and may be unrolled in their turn.
constexpr unsigned CalleeLoopFactor = 8;
constexpr unsigned HighestCost = 1 << 20;

/// How often the loops around a node run, where a glance at `i < N` shows it.
static std::uint64_t copiesAround(const Stmt &node, const SyntaxTree &tree,
                                  const ASTContext &context) {
  std::uint64_t copies = 1;
  for (const Stmt *outer = &node; outer && copies < HighestCost; outer = tree.parentOf(*outer)) {
    if (!loopBodyOf(*outer))
      continue;
    const auto *loop = dyn_cast<ForStmt>(outer);
    auto test = loop && loop->getCond() && isa_and_nonnull<UnaryOperator>(loop->getInc())
                    ? binaryOf(written(*loop->getCond()))
                    : std::nullopt;
    auto bound =
        test && test->opcode == BO_LT ? integerConstantOf(*test->right, context) : std::nullopt;
    copies *= bound ? bound->getLimitedValue(HighestCost) : CalleeLoopFactor;
  }
  return copies;
}

/// Such an object ends with the call, so the caller never sees it.
static bool belongsTo(Origin origin, const FunctionDecl &callee) {
  if (!origin.isLocal())
    return false;
  // What a lambda captures with an initializer lives in the closure, from one call to the next.
  const DeclContext *owner = origin.decl->getDeclContext();
  return callee.Encloses(origin.variable()->isInitCapture() ? owner->getParent() : owner);
}

static Access merged(ArrayRef<const Access *> accesses) {
  Access all{.origin = accesses.front()->origin, .type = accesses.front()->type};
  for (const Access *access : accesses) {
    all.reads |= access->reads;
    all.writes |= access->writes;
    if (access->type.isNull() || all.type.isNull() ||
        !ASTContext::hasSameUnqualifiedType(access->type, all.type))
      all.type = {};
  }
  return all;
}

/// `p->x`, other than through `this`, which the caller vouches for.
static bool followsPointer(const Stmt &node) {
  const auto *member = dyn_cast<MemberExpr>(&node);
  return member && member->isArrow() && !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts());
}

/// Only the caller's condition may show that the object is as large as the cast says.
static bool widensObject(const Stmt &node) {
  const auto *cast = dyn_cast<CastExpr>(&node);
  return cast &&
         llvm::is_contained({CK_BaseToDerived, CK_LValueBitCast, CK_BitCast}, cast->getCastKind());
}

/// Only the caller's condition may keep it from running off its end.
static bool mayEndWithoutValue(const FunctionDecl &function) {
  const auto *body = dyn_cast<CompoundStmt>(function.getBody());
  const Stmt *last = body ? body->body_back() : nullptr;
  for (SmallVector<const Stmt *> ends = {last}; !ends.empty();) {
    const Stmt *end = ends.pop_back_val();
    if (const auto *branch = dyn_cast_or_null<IfStmt>(end))
      ends.append({branch->getThen(), branch->getElse()});
    else if (const auto *block = dyn_cast_or_null<CompoundStmt>(end))
      ends.push_back(block->body_back());
    else if (!isa_and_nonnull<ReturnStmt>(end))
      return !function.getReturnType()->isVoidType();
  }
  return false;
}

/// A `switch` on a parameter keeps just one of its cases for a constant argument.
static void addFoldable(const Stmt &node, const FunctionEffects &effects, CallSummary &whole) {
  const auto *choice = dyn_cast<SwitchStmt>(&node);
  const auto *parameter =
      choice ? dyn_cast_or_null<ParmVarDecl>(variableOf(written(*choice->getCond()))) : nullptr;
  if (!parameter)
    return;
  unsigned cost = 0;
  unsigned cases = 0;
  for (const Stmt *inner : effects.tree().nodesIn(node)) {
    cost += effects.costOf(effects.tree().numberOf(*inner));
    cases += isa<SwitchCase>(inner) ? 1 : 0;
  }
  whole.foldable.emplace_back(parameter, cost - (cost / std::max(cases, 1U)));
}

static CallSummary summarise(const FunctionDecl &function, const FunctionEffects &effects) {
  CallSummary whole{effects.effectsIn(Region{0, UINT_MAX})};
  if (function.hasAttr<NoInlineAttr>())
    whole.effects |= Effect::NotInlined | Effect::Costly;
  if (function.isNoReturn())
    whole.effects |= Effect::MayNotReturn;
  if (mayEndWithoutValue(function))
    whole.effects |= Effect::MayFault;
  std::uint64_t cost = 0;
  bool hasLoop = false;
  for (auto [number, node] : llvm::enumerate(effects.tree().nodes())) {
    if (unsigned own = effects.costOf(number))
      cost += own * copiesAround(*node, effects.tree(), function.getASTContext());
    addFoldable(*node, effects, whole);
    hasLoop |= loopBodyOf(*node) || isa<GotoStmt>(node);
    if (auto unary = unaryOf(*node); isa<ArraySubscriptExpr>(node) ||
                                     (unary && unary->opcode == UO_Deref) ||
                                     followsPointer(*node) || widensObject(*node))
      whole.effects |= Effect::MayFault;
  }
  if (hasLoop) {
    whole.effects |= Effect::MayFault | Effect::Costly;
  }
  whole.cost = std::min<std::uint64_t>(cost, HighestCost);
  for (Origin origin : effects.origins())
    if (!belongsTo(origin, function))
      whole.accesses.push_back(merged(effects.accessesTo(origin)));
  return whole;
}

const FunctionEffects *EffectsCache::effectsOf(const FunctionDecl &function) {
  auto [entry, isNew] = known.try_emplace(&function);
  if (isNew) {
    entry->second = std::make_unique<FunctionEffects>(function, *this);
    nodes += entry->second->tree().nodes().size();
  }
  return entry->second.get();
}

const CallSummary *EffectsCache::summaryOf(const FunctionDecl &function) {
  if (auto found = summaries.find(&function); found != summaries.end())
    return &found->second;
  const FunctionEffects *effects = effectsOf(function);
  return effects ? &summaries.try_emplace(&function, summarise(function, *effects)).first->second
                 : nullptr;
}

void EffectsCache::forget() {
  known.clear();
  nodes = 0;
}

} // namespace clang::gputidy
