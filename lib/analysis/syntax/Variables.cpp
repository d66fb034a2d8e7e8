#include "gpu-tidy/analysis/syntax/Variables.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

static bool isPartOf(const Expr &part, const Expr &whole) {
  const Expr *object = objectOf(part);
  return &part == &whole || (object && isPartOf(*object, whole));
}

/// A constructor, or a member's initializer, may keep `this`.
static bool mayPointToItself(const VarDecl &variable) {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->isLambda() && !isFromSdk(*record) &&
         (isa<ParmVarDecl>(variable)
              ? !record->isTriviallyCopyable()
              : !record->isTrivial() || record->hasUserDeclaredConstructor());
}

Variables::Uses &Variables::entryFor(const VarDecl &variable) {
  auto [entry, isNew] = uses.try_emplace(&variable);
  if (isNew)
    entry->second.isAddressTaken = isa<DecompositionDecl>(variable) || variable.isInitCapture() ||
                                   variable.getType()->isReferenceType() ||
                                   variable.hasAttr<CleanupAttr>() || mayPointToItself(variable);
  return entry->second;
}

void Variables::scan(const FunctionDecl &function) {
  std::optional<SyntaxTree> withLambdas;
  const SyntaxTree &tree = trees.of(function).hasLambda()
                               ? withLambdas.emplace(function, SyntaxTree::Lambdas::Enter)
                               : trees.of(function);
  for (const Stmt *node : withLambdas ? tree.nodes() : ArrayRef<const Stmt *>())
    if (const auto *name = dyn_cast<DeclRefExpr>(node);
        name && name->refersToEnclosingVariableOrCapture())
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
          variable && enclosingFunction(*variable) == &function)
        entryFor(*variable).isUsedInLambda = true;
  for (const DeclRefExpr *reference : tree.unreadNames()) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    if (!variable || enclosingFunction(*variable) != &function)
      continue;
    Uses &found = entryFor(*variable);
    LValueUse use = useOf(*reference, tree);
    found.isCaptured |= use.kind == LValueUse::Kind::Capture;
    found.isChangedInLambda |= reference->refersToEnclosingVariableOrCapture() &&
                               use.kind != LValueUse::Kind::Read &&
                               !reference->getType().isConstQualified();
    // Only a generic lambda's instantiations show what its operators do with a capture.
    const auto *user = dyn_cast_or_null<Expr>(tree.userOf(*use.lvalue));
    found.isAddressTaken |=
        use.mayTakeAddress() ||
        (reference->refersToEnclosingVariableOrCapture() && user && user->isTypeDependent() &&
         !isa<ArraySubscriptExpr>(user) && !variable->getType().isConstQualified());
    if (use.kind != LValueUse::Kind::Write && use.kind != LValueUse::Kind::Update)
      continue;
    found.isAssigned = true;
    if (use.kind == LValueUse::Kind::Write)
      found.assignedValues.push_back(binaryOf(*use.at)->right);
    // `(c ? a : b) = 1` and `f(++a)` reach the variable by a way that has no single origin.
    LValueUse::Kind ofResult = useOf(*cast<Expr>(use.at), tree).kind;
    found.isAddressTaken |= !isPartOf(*use.lvalue, *reference) ||
                            (cast<Expr>(use.at)->isGLValue() && ofResult != LValueUse::Kind::None &&
                             ofResult != LValueUse::Kind::Read);
  }
}

const Variables::Uses &Variables::usesOf(const VarDecl &variable) {
  if (auto known = uses.find(&variable); known != uses.end())
    return known->second;
  if (const FunctionDecl *owner = enclosingFunction(variable);
      owner && scanned.insert(owner).second)
    scan(*owner);
  return entryFor(variable);
}

bool Variables::isEverChanged(const VarDecl &variable) {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (variable.getType().isConstQualified() &&
      !(record && record->hasDefinition() && record->hasMutableFields()))
    return false;
  const Uses &found = usesOf(variable);
  return found.isAssigned || found.isAddressTaken || !variable.hasLocalStorage();
}

} // namespace clang::gputidy
