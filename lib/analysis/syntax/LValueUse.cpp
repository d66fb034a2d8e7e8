#include "gpu-tidy/analysis/syntax/LValueUse.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/Intrinsics.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

using Kind = LValueUse::Kind;

struct Selection {
  const Expr *base = nullptr;
  bool throughPointer = false;
};

Selection selectionOf(const Expr &expr) {
  if (const auto *member = dyn_cast<MemberExpr>(&expr))
    return isa<FieldDecl>(member->getMemberDecl()) ? Selection{member->getBase(), member->isArrow()}
                                                   : Selection{};
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(&expr))
    return member->isImplicitAccess() ? Selection{}
                                      : Selection{member->getBase(), member->isArrow()};
  if (const auto *component = dyn_cast<ExtVectorElementExpr>(&expr))
    return {component->getBase(), component->isArrow()};
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
    const Expr *base = subscript->isTypeDependent() ? subscript->getLHS() : subscript->getBase();
    const auto *decay = dyn_cast<ImplicitCastExpr>(base);
    if (decay && decay->getCastKind() == CK_ArrayToPointerDecay)
      return {decay->getSubExpr(), false};
    return {base, !base->getType()->isVectorType() && !base->getType()->isArrayType()};
  }
  if (auto unary = unaryOf(expr); unary && unary->opcode == UO_Deref)
    return {unary->operand, true};
  return {};
}

bool isReferenceMember(const Expr &expr) {
  const auto *member = dyn_cast<MemberExpr>(&expr);
  return member && member->getMemberDecl()->getType()->isReferenceType();
}

/// Hands the same storage on, as the arms of `c ? a : b` do.
bool forwards(const Stmt &parent, const Expr &child) {
  if (const auto *choice = dyn_cast<ConditionalOperator>(&parent))
    return choice->getCond() != &child && choice->isGLValue();
  if (const auto *binary = dyn_cast<BinaryOperator>(&parent))
    return binary->isCommaOp() && binary->getRHS() == &child;
  if (const auto *member = dyn_cast<MemberExpr>(&parent);
      member && isa<CXXMethodDecl>(member->getMemberDecl()))
    return true;
  const auto *expr = dyn_cast<Expr>(&parent);
  return expr && objectOf(*expr) == &child;
}

Kind useByCall(const CallExpr &call) {
  Intrinsic intrinsic = intrinsicOf(call);
  bool returnsArgument = call.isGLValue() && !call.isTypeDependent();
  return intrinsic == Intrinsic::None || returnsArgument ? Kind::Address : Kind::Read;
}

Kind useByDeclaration(const DeclStmt &declaration, const Expr &initializer) {
  for (const Decl *decl : declaration.decls())
    if (const auto *variable = dyn_cast<VarDecl>(decl))
      if (variable->getInit() == &initializer && variable->getType()->isReferenceType())
        return Kind::Address;
  return Kind::Read;
}

/// Those that bind a reference, and leave the access to whoever uses it.
bool bindsReference(const Expr &user) {
  return isa<CXXConstructExpr, MaterializeTemporaryExpr, UnresolvedMemberExpr>(user) ||
         (isa<InitListExpr>(user) && !user.isTypeDependent() && !user.getType()->isVoidType());
}

Kind useByExpression(const Expr &user, const Expr &operand) {
  if (pointerOf(user) == &operand)
    return Kind::Read;
  // A static member or an enumerator takes nothing from the object.
  return bindsReference(user) || isa<MemberExpr>(user) ? Kind::Address : Kind::Unknown;
}

Kind useBy(const Stmt &user, const Expr &operand) {
  if (assignedBy(user) == &operand) {
    auto binary = binaryOf(user);
    return binary && binary->opcode == BO_Assign ? Kind::Write : Kind::Update;
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(&user)) {
    // `[&r = x]` gives it a second name.
    for (auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      if (value == &operand && lambda->isInitCapture(&capture))
        return Kind::Address;
    return Kind::Capture;
  }
  // Clang marks no conversion to a value on these operands.
  if (isa<BuiltinBitCastExpr, ConvertVectorExpr, ShuffleVectorExpr>(user))
    return Kind::Read;
  if (operand.getType()->isArrayType())
    return Kind::Address;
  if (const auto *cast = dyn_cast<CastExpr>(&user)) {
    if (cast->getCastKind() == CK_ToVoid)
      return Kind::None;
    return cast->isPRValue() ? Kind::Read : Kind::Address;
  }
  if (auto unary = unaryOf(user); unary && unary->opcode == UO_AddrOf)
    return Kind::Address;
  if (auto binary = binaryOf(user);
      binary && binary->opcode == BO_PtrMemD && binary->left == &operand)
    return Kind::Address;
  // With other template arguments, these may well hand out the variable or read into it.
  if (const auto *open = dyn_cast<Expr>(&user);
      open && open->isTypeDependent() && !operand.getType().isConstQualified()) {
    const auto *choice = dyn_cast<ConditionalOperator>(open);
    auto binary = binaryOf(user);
    if ((choice && choice->getCond() != &operand) ||
        (binary && binary->opcode == BO_Shr && binary->right == &operand))
      return Kind::Address;
  }
  if (actsAsBuiltIn(user) || isa<ConditionalOperator, ArraySubscriptExpr>(user))
    return Kind::Read;
  if (const auto *call = dyn_cast<CallExpr>(&user))
    return useByCall(*call);
  if (const auto *declaration = dyn_cast<DeclStmt>(&user))
    return useByDeclaration(*declaration, operand);
  if (const auto *expr = dyn_cast<Expr>(&user))
    return useByExpression(*expr, operand);
  if (isa<AsmStmt>(user) || (isa<ReturnStmt>(user) && !operand.isTypeDependent()))
    return Kind::Address;
  return operand.isTypeDependent() ? Kind::Read : Kind::None;
}

} // namespace

const Expr *objectOf(const Expr &part) {
  if (const auto *paren = dyn_cast<ParenExpr>(&part))
    return paren->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(&part))
    return full->getSubExpr();
  if (const auto *cast = dyn_cast<CastExpr>(&part))
    return cast->isGLValue() ? cast->getSubExpr() : nullptr;
  Selection selection = selectionOf(part);
  return selection.throughPointer || isReferenceMember(part) ? nullptr : selection.base;
}

const Expr *pointerOf(const Expr &expr) {
  Selection selection = selectionOf(expr);
  return selection.throughPointer && !isReferenceMember(expr) ? selection.base : nullptr;
}

bool namesStorage(const Expr &expr) {
  if (threadIndexOf(expr))
    return false;
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expr))
    return isa<VarDecl, BindingDecl>(reference->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&expr);
      member && isa<VarDecl>(member->getMemberDecl()))
    return true;
  if (pointerOf(expr) || isReferenceMember(expr))
    return true;
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(&expr))
    return member->isImplicitAccess();
  return isa<CallExpr>(expr) && expr.isGLValue() && !expr.isTypeDependent() && !assignedBy(expr);
}

LValueUse useOf(const Expr &storage, const SyntaxTree &tree) {
  const Expr *lvalue = &storage;
  const Expr *operand = &storage;
  bool isOneOfSeveral = false;
  const Stmt *user = tree.parentOf(storage);
  if (isLoad(user))
    return {Kind::Read, lvalue, lvalue};
  while (user) {
    const auto *decay = dyn_cast<ImplicitCastExpr>(user);
    if (decay && decay->getCastKind() == CK_ArrayToPointerDecay)
      if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(tree.parentOf(*decay)))
        user = element;
    if (!forwards(*user, *operand))
      break;
    bool isPart = objectOf(*cast<Expr>(user)) == operand;
    isOneOfSeveral |= isa<ConditionalOperator, BinaryOperator>(user);
    operand = cast<Expr>(user);
    if (isPart && !isOneOfSeveral && !isa<ParenExpr, FullExpr, ImplicitCastExpr>(operand))
      lvalue = operand;
    user = tree.parentOf(*operand);
  }
  // Only a constructor's initializer has no parent, and it may bind a reference member.
  Kind kind = user ? useBy(*user, *operand) : Kind::Address;
  bool changes = kind == Kind::Write || kind == Kind::Update;
  return {kind, changes && isOneOfSeveral ? operand : lvalue, changes ? user : lvalue};
}

} // namespace clang::gputidy
