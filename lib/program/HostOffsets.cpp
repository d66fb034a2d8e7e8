#include "HostOffsets.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

constexpr Limit Sources{64, "host variables that one pointer is followed through"};

/// Such as `p + 1`, `++p`, `&p[1]`, `std::next(p)` and `p->cells`, but not the `&p` that an
/// allocator takes.
static bool movesPointer(const Stmt &node) {
  const auto *expr = dyn_cast<Expr>(&node);
  if (!expr || !expr->getType()->isPointerType())
    return false;
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return conversion->getCastKind() == CK_IntegralToPointer ||
           (conversion->getCastKind() == CK_ArrayToPointerDecay &&
            isa<MemberExpr, ArraySubscriptExpr>(conversion->getSubExpr()->IgnoreParens()));
  if (const auto *call = dyn_cast<CallExpr>(expr))
    return call->getDirectCallee() && isFromSystem(*call->getDirectCallee()) &&
           call->getNumArgs() > 0 && call->getArg(0)->getType()->isPointerType();
  if (auto binary = binaryOf(node))
    return BinaryOperator::isAdditiveOp(binary->arithmetic());
  auto unary = unaryOf(node);
  return unary && (unary->steps() || (unary->opcode == UO_AddrOf && !variableOf(*unary->operand)));
}

static void addChangesOf(const VarDecl &variable, const SyntaxTree &tree,
                         SmallVectorImpl<const Stmt *> &sources) {
  for (const DeclRefExpr *name : tree.unreadNames())
    if (name->getDecl() == &variable)
      if (LValueUse use = useOf(*name, tree);
          use.kind == LValueUse::Kind::Write || use.kind == LValueUse::Kind::Update)
        sources.push_back(use.at);
}

/// Its initializer, what callers pass for it, and each assignment or step of it or of a field.
static SmallVector<const Stmt *> sourcesOf(const VarDecl &variable, const CallGraph &calls,
                                           SyntaxTrees &trees, Variables &variables) {
  SmallVector<const Stmt *> sources = {variable.getInit()};
  const FunctionDecl *owner = enclosingFunction(variable);
  if (!owner || !owner->getBody())
    return sources;
  if (isa<ParmVarDecl>(variable))
    for (const Call &call : calls.callsTo(*owner))
      sources.push_back(call.site.argumentFor(variable));
  llvm::append_range(sources, variables.valuesAssignedTo(variable));
  const SyntaxTree &tree = trees.of(*owner);
  // What a callee that takes it by reference does to its parameter.
  for (const Stmt *node : tree.calls())
    if (CallSite call = *CallSite::of(*node);
        call.callee && call.callee->getBody() && !isFromSystem(*call.callee))
      for (const ParmVarDecl *parameter : call.callee->getDefinition()->parameters())
        if (const Expr *argument = call.argumentFor(*parameter);
            argument && argument->isGLValue() && variableOf(*argument) == &variable &&
            parameter->getType()->isReferenceType())
          addChangesOf(*parameter, trees.of(*call.callee->getDefinition()), sources);
  addChangesOf(variable, tree, sources);
  return sources;
}

bool isMovedByHost(const VarDecl &variable, const CallGraph &calls, SyntaxTrees &trees,
                   Variables &variables) {
  llvm::SetVector<const VarDecl *> holders;
  llvm::SmallPtrSet<const FunctionDecl *, 4> callees;
  holders.insert(&variable);
  for (size_t next = 0; next < holders.size(); ++next) {
    if (Sources.isPassedBy(next + 1))
      return true;
    for (SmallVector<const Stmt *> pending = sourcesOf(*holders[next], calls, trees, variables);
         !pending.empty();) {
      const Stmt *node = pending.pop_back_val();
      if (!node)
        continue;
      if (movesPointer(*node))
        return true;
      if (auto call = CallSite::of(*node);
          call && call->callee && call->callee->getBody() && !isFromSystem(*call->callee) &&
          !call->expr->getType()->isArithmeticType() && callees.insert(call->callee).second)
        llvm::copy_if(trees.of(*call->callee).nodes(), std::back_inserter(pending),
                      llvm::IsaPred<ReturnStmt>);
      if (const VarDecl *source = isa<DeclRefExpr>(node) ? variableOf(*cast<Expr>(node)) : nullptr;
          source && !source->getType()->isArithmeticType())
        holders.insert(source);
      pending.append(node->child_begin(), node->child_end());
    }
  }
  return false;
}

} // namespace clang::gputidy
