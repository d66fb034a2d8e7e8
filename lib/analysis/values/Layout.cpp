// The part of Evaluator that knows where the parts of an object lie.
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/values/Evaluator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

namespace clang::gputidy {

Polynomial Operators::offsetOf(const FieldDecl &field) const {
  if (field.getParent()->isDependentType() || field.getParent()->isInvalidDecl())
    return Polynomial::unknown();
  return Integer(context.getFieldOffset(&field) / context.getCharWidth());
}

Polynomial Operators::offsetOf(const CastExpr &cast) const {
  bool goesDown = cast.getCastKind() == CK_BaseToDerived;
  QualType type = goesDown ? cast.getType() : cast.getSubExpr()->getType();
  const CXXRecordDecl *derived =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  Integer offset = 0;
  for (const CXXBaseSpecifier *step : cast.path()) {
    if (step->isVirtual() || !derived || derived->isDependentType() || derived->isInvalidDecl())
      return Polynomial::unknown();
    const CXXRecordDecl *parent = step->getType()->getAsCXXRecordDecl();
    offset += context.getASTRecordLayout(derived).getBaseClassOffset(parent).getQuantity();
    derived = parent;
  }
  return goesDown ? -offset : offset;
}

Polynomial Evaluator::addressOfPart(const Expr &lvalue) {
  const Expr *object = objectOf(lvalue);
  const Expr *pointer = pointerOf(lvalue);
  if ((!object && !pointer) || lvalue.refersToBitField())
    return Polynomial::unknown();
  Polynomial base = object ? addressOf(*object) : valueOf(*pointer);

  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&lvalue)) {
    if (!lvalue.isTypeDependent())
      return base + scaled(valueOf(*element->getIdx()), lvalue.getType());
    return Polynomial::unknown();
  }
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue))
    return base + offsetOf(*cast<FieldDecl>(member->getMemberDecl()));
  if (const auto *component = dyn_cast<ExtVectorElementExpr>(&lvalue)) {
    SmallVector<std::uint32_t> components;
    if (!lvalue.isTypeDependent())
      component->getEncodedElementAccess(components);
    return components.size() == 1 ? base + scaled(Integer(components.front()), lvalue.getType())
                                  : Polynomial::unknown();
  }
  if (const auto *cast = dyn_cast<CastExpr>(&lvalue))
    return base + offsetOf(*cast);
  return isa<CXXDependentScopeMemberExpr>(lvalue) ? Polynomial::unknown() : base;
}

} // namespace clang::gputidy
