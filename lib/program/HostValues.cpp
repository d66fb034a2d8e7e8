#include "HostValues.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

static ExtentTerms unknownExtents() {
  return {Polynomial::unknown(), Polynomial::unknown(), Polynomial::unknown()};
}

static bool isDim3(QualType type) { return identifierOf(type->getAsCXXRecordDecl()) == "dim3"; }

/// No loop or jump leads from the change back to the use, unless it declares the variable anew.
static bool comesOnlyAfter(const Stmt &change, const Expr &use, const VarDecl &variable,
                           const SyntaxTree &tree) {
  // An assignment stores after its right side is worked out, as in `block.y = 256 / block.x`.
  bool isLater = tree.contains(change, use) ||
                 tree.regionOf(*tree.statementOf(use)).end <= tree.numberOf(change);
  if (!isLater || tree.hasSideEntrance())
    return false;
  for (const Stmt *outer = &change; outer; outer = tree.parentOf(*outer))
    if (loopBodyOf(*outer) && tree.contains(*outer, use) &&
        !tree.declaresIn(tree.regionOf(*loopBodyOf(*outer)), variable))
      return false;
  return true;
}

/// It is a statement of a block around the use, and no label lets control pass it by.
static bool surelyPrecedes(const Stmt &change, const Expr &use, const SyntaxTree &tree) {
  const Stmt *statement = tree.statementOf(change);
  const auto *block =
      dyn_cast_or_null<CompoundStmt>(statement ? tree.parentOf(*statement) : nullptr);
  return block && isa<Expr>(statement) && &written(*cast<Expr>(statement)) == &change &&
         tree.contains(*block, use) && tree.regionOf(change).end <= tree.numberOf(use) &&
         llvm::none_of(block->body(), llvm::IsaPred<SwitchCase>) && !tree.hasSideEntrance();
}

std::optional<SmallVector<const Expr *, 1>> HostValues::assignmentsBefore(const Expr &use,
                                                                          const VarDecl &variable) {
  SmallVector<const Expr *, 1> assignments;
  // It keeps what the first call gave it.
  if (variable.isStaticLocal() && variable.getInit() && !variable.hasConstantInitialization())
    return std::nullopt;
  if (variable.getType().isConstQualified() || !variables.isEverChanged(variable))
    return assignments;
  if (!variable.hasLocalStorage() || variables.isAddressTaken(variable) ||
      variables.isCapturedByReference(variable))
    return std::nullopt;
  const SyntaxTree &tree = trees.of(*enclosingFunction(variable));
  if (!tree.statementOf(use))
    return std::nullopt;
  for (const DeclRefExpr *name : tree.unreadNames()) {
    LValueUse change = name->getDecl() == &variable ? useOf(*name, tree) : LValueUse();
    if (change.kind == LValueUse::Kind::None || change.kind == LValueUse::Kind::Read ||
        comesOnlyAfter(*change.at, use, variable, tree))
      continue;
    if (change.kind != LValueUse::Kind::Write || !surelyPrecedes(*change.at, use, tree))
      return std::nullopt;
    assignments.push_back(cast<Expr>(change.at));
  }
  return assignments;
}

const Expr *HostValues::firstValueOf(const VarDecl &variable) {
  if (!isa<ParmVarDecl>(variable))
    return variable.getInit();
  for (const Call &call : wrappers)
    if (call.site.callee == variable.getDeclContext())
      return call.site.argumentFor(variable);
  open.insert(variable.getDeclContext());
  return nullptr;
}

Polynomial HostValues::heldBy(const Expr &lvalue) {
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue);
      member && isDim3(member->getBase()->getType())) {
    return extentsOf(
        *member->getBase())[cast<FieldDecl>(member->getMemberDecl())->getFieldIndex() % 3];
  }
  // A wrapper's `this` may be another object than its caller's.
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue);
      member && namesVariables && wrappers.empty() &&
      isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))
    if (auto type = integerType(lvalue.getType()))
      return named(*member->getMemberDecl(), type);
  const VarDecl *variable = isa<DeclRefExpr>(lvalue) ? variableOf(lvalue) : nullptr;
  if (!variable)
    return Polynomial::unknown();
  if (variable->getType()->isPointerType() && allocatorOf(*variable))
    return named(*variable);
  auto assignments = assignmentsBefore(lvalue, *variable);
  const Expr *value = nullptr;
  if (assignments)
    value = assignments->empty() ? firstValueOf(*variable) : binaryOf(*assignments->back())->right;
  if (value)
    return valueOf(*value);
  auto type = integerType(lvalue.getType());
  return namesVariables && type ? named(*variable, type) : Polynomial::unknown();
}

Polynomial HostValues::addressOf(const Expr &lvalue) {
  const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue.IgnoreParens());
  return element ? valueOf(*element->getBase()) +
                       scaled(valueOf(*element->getIdx()), element->getType())
                 : Polynomial::unknown();
}

ExtentTerms HostValues::extentsHeldBy(const Expr &use, const VarDecl &variable) {
  auto assignments = assignmentsBefore(use, variable);
  if (!assignments)
    return unknownExtents();
  const Expr *first = firstValueOf(variable);
  ExtentTerms extents = first ? extentsOf(*first) : unknownExtents();
  for (const Expr *assignment : *assignments) {
    BinaryOperation change = *binaryOf(*assignment);
    if (const auto *member = dyn_cast<MemberExpr>(&written(*change.left)))
      extents[cast<FieldDecl>(member->getMemberDecl())->getFieldIndex() % 3] =
          valueOf(*change.right);
    else
      extents = extentsOf(*change.right);
  }
  return extents;
}

bool isDim3(const CXXConstructExpr &construction) {
  const CXXRecordDecl *record = construction.getConstructor()->getParent();
  return construction.getNumArgs() == 3 && identifierOf(record) == "dim3" && isFromSdk(*record);
}

ExtentTerms HostValues::extentsOf(const Expr &size) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  const Expr &expr = *written(size).IgnoreParenCasts();
  if (Depth.isPassedBy(depth))
    return unknownExtents();
  if (&expr != &size)
    return extentsOf(expr);
  if (const VarDecl *variable = variableOf(expr))
    return extentsHeldBy(expr, *variable);
  const auto *construct = dyn_cast<CXXConstructExpr>(&expr);
  if (construct && construct->getNumArgs() == 1 &&
      construct->getConstructor()->isCopyOrMoveConstructor())
    return extentsOf(*construct->getArg(0));
  ExtentTerms extents = unknownExtents();
  if (construct && isDim3(*construct))
    for (auto [extent, argument] : llvm::zip(extents, construct->arguments()))
      extent = valueOf(*argument);
  return extents;
}

/// All that changes it is one call such as `hipMalloc(&pointer, bytes)`.
const CallExpr *HostValues::allocatorOf(const VarDecl &pointer) {
  // The call may be skipped, so the pointer must hold nothing before it.
  const Expr *first = pointer.getInit();
  if (!pointer.hasLocalStorage() || isa<ParmVarDecl>(pointer) || variables.isAssigned(pointer) ||
      variables.isChangedInLambda(pointer) || !variables.isAddressTaken(pointer) ||
      (first &&
       !first->isNullPointerConstant(pointer.getASTContext(), Expr::NPC_ValueDependentIsNotNull)))
    return nullptr;
  const SyntaxTree &tree = trees.of(*enclosingFunction(pointer));
  const CallExpr *call = nullptr;
  bool isOnlyAllocated = llvm::all_of(tree.unreadNames(), [&](const DeclRefExpr *name) {
    if (name->getDecl() != &pointer || !useOf(*name, tree).mayTakeAddress())
      return true;
    const Stmt *user = tree.userOf(*name);
    while (isa_and_nonnull<ExplicitCastExpr, UnaryOperator>(user))
      user = tree.userOf(*cast<Expr>(user));
    call = dyn_cast_or_null<CallExpr>(user);
    return call && call->getDirectCallee() && isFromSystem(*call->getDirectCallee()) &&
           calleeName(*call).contains("Malloc");
  });
  return isOnlyAllocated ? call : nullptr;
}

Polynomial HostValues::bytesFrom(const Expr &pointer) {
  const VarDecl *allocation = allocationOf(pointer);
  const CallExpr *allocator = allocation ? allocatorOf(*allocation) : nullptr;
  if (!allocator || allocator->getNumArgs() < 2 || !integerType(allocator->getArg(1)->getType()))
    return Polynomial::unknown();
  return valueOf(*allocator->getArg(1)) - (valueOf(pointer) - named(*allocation));
}

const VarDecl *HostValues::allocationOf(const Expr &pointer) {
  for (SymbolId id : valueOf(pointer).symbols())
    if (table[id].kind == Symbol::Kind::Named && !table[id].type)
      return dyn_cast<VarDecl>(table[id].decl);
  return nullptr;
}

} // namespace clang::gputidy
