// For `type == Type::Half`, Clang weighs some hundred built-in operators in every instantiation,
// though the enumeration's own always wins unless someone has declared another.
#include "gpu-tidy/support/Wrap.h"

#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

namespace clang::gputidy {

/// The language considers only operators with a parameter of the enumeration's type.
static bool mayTakeEnum(const NamedDecl *candidate) {
  const auto *function = dyn_cast<FunctionDecl>(candidate->getUnderlyingDecl());
  return !function || llvm::any_of(function->parameters(), [](const ParmVarDecl *it) {
    return it->getType().getNonReferenceType()->isEnumeralType();
  });
}

static bool hasOwnOperator(Sema &sema, SourceLocation location, ArrayRef<Expr *> operands,
                           const UnresolvedSetImpl &visible) {
  ADLResult associated;
  for (OverloadedOperatorKind kind : {OO_EqualEqual, OO_ExclaimEqual})
    sema.ArgumentDependentLookup(sema.Context.DeclarationNames.getCXXOperatorName(kind), location,
                                 operands, associated);
  return llvm::any_of(visible, mayTakeEnum) || llvm::any_of(associated, mayTakeEnum);
}

GPU_TIDY_WRAP(ExprResult, ResolveOperator,
              "_ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_"
              "18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE",
              Sema *sema, SourceLocation location, BinaryOperatorKind kind,
              const UnresolvedSetImpl &visible, Expr *left, Expr *right, bool looksUp,
              bool mayRewrite, FunctionDecl *defaulted) {
  if (BinaryOperator::isEqualityOp(kind) && left->getType()->isEnumeralType() &&
      !left->isTypeDependent() && !right->isTypeDependent() && !defaulted &&
      ASTContext::hasSameUnqualifiedType(left->getType(), right->getType()) &&
      !hasOwnOperator(*sema, location, {left, right}, visible))
    return sema->CreateBuiltinBinOp(location, kind, left, right);
  return realResolveOperator(sema, location, kind, visible, left, right, looksUp, mayRewrite,
                             defaulted);
}

} // namespace clang::gputidy
