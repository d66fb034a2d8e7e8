#include "gpu-tidy/analysis/values/ValueUse.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

bool keepsOnlyValue(QualType declared) {
  const AutoType *deduced = declared->getContainedAutoType();
  return !declared->isReferenceType() && !(deduced && deduced->isDecltypeAuto());
}

bool hasOverloads(const CallSite &call) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(call.callee))
    return constructor->getParent()->hasInheritedConstructor() ||
           llvm::count_if(constructor->getParent()->lookup(constructor->getDeclName()),
                          [](const NamedDecl *it) {
                            const auto *other = dyn_cast<CXXConstructorDecl>(it);
                            return !other || !(other->isCopyOrMoveConstructor() ||
                                               other->getNumParams() == 0);
                          }) > 1;
  const Expr *name = cast<CallExpr>(call.expr)->getCallee()->IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(name); member && member->hadMultipleCandidates())
    return true;
  if (const auto *plain = dyn_cast<DeclRefExpr>(name); plain && plain->hadMultipleCandidates())
    return true;
  // An instantiation forgets how its template chose.
  return !call.callee->getDeclContext()
              ->getRedeclContext()
              ->lookup(call.callee->getDeclName())
              .isSingleResult();
}

bool isPassedAsValue(const Expr &expr, const CallSite &call, FunctionFacts &facts) {
  const auto *plain = dyn_cast<CallExpr>(call.expr);
  bool isSdks = actsAsBuiltIn(*call.expr) || (plain && intrinsicOf(*plain) != Intrinsic::None);
  // `std::max` hands back its argument.
  if (isSdks)
    return !call.expr->isGLValue() || call.expr->isTypeDependent() ||
           isOnlyValueUsed(*call.expr, facts);
  const auto *argument =
      llvm::find_if(call.arguments, [&](const Expr *it) { return facts.tree.contains(*it, expr); });
  size_t index = argument - call.arguments.begin();
  if (!call.callee ||
      index >= std::min<size_t>(call.arguments.size(), call.callee->getNumParams()) ||
      hasOverloads(call))
    return false;
  QualType parameter = call.callee->getParamDecl(index)->getType();
  bool readsTemporary = expr.isPRValue() && parameter->isLValueReferenceType() &&
                        call.callee->getReturnType()->isArithmeticType();
  // An implicit conversion is one of the ways to reach the next function.
  return (keepsOnlyValue(parameter) || readsTemporary) &&
         (plain || cast<CXXConstructExpr>(call.expr)->getParenOrBraceRange().isValid() ||
          isOnlyValueUsed(*call.expr, facts));
}

/// An operator of the user's may then be chosen, as for a literal 0, which is a pointer too.
bool mayHaveOwnOperator(const Expr &operand, BinaryOperatorKind opcode,
                        const FunctionDecl &function) {
  const Expr &object = *operand.IgnoreUnlessSpelledInSource();
  const TagDecl *type = object.getType()->getAsTagDecl();
  if (!type || isFromSystem(*type))
    return false;
  DeclarationName name = function.getASTContext().DeclarationNames.getCXXOperatorName(
      BinaryOperator::getOverloadedOperator(opcode));
  auto isOwn = [](const NamedDecl *it) { return !isFromSystem(*it); };
  for (const DeclContext *start : {type->getDeclContext(), function.getDeclContext()})
    for (const DeclContext *scope = start; scope; scope = scope->getParent())
      if (scope->isFileContext() && llvm::any_of(scope->lookup(name), isOwn))
        return true;
  return !type->isEnum() && !operand.getType()->isRecordType();
}

bool isOperandOf(const Expr &user, const Expr &expr, FunctionFacts &facts) {
  auto holds = [&](const Expr *operand) { return operand && facts.tree.contains(*operand, expr); };
  if (auto unary = unaryOf(user); unary && unary->opcode == UO_AddrOf)
    return false;
  // Clang keeps the steps of such an expression in `float`, where a variable would round them.
  if ((expr.getType()->isFloat16Type() || expr.getType()->isBFloat16Type()) &&
      isa<BinaryOperator, UnaryOperator>(written(expr)) &&
      isa<BinaryOperator, UnaryOperator>(user) &&
      !(isa<BinaryOperator>(user) && cast<BinaryOperator>(user).getOpcode() == BO_Assign))
    return false;
  if (holds(assignedBy(user)))
    return isOnlyValueUsed(user, facts);
  if (auto binary = binaryOf(user);
      binary && mayHaveOwnOperator(holds(binary->left) ? *binary->right : *binary->left,
                                   binary->opcode, facts.function))
    return false;
  if (auto binary = binaryOf(user))
    return binary->opcode != BO_Comma || holds(binary->left) || isOnlyValueUsed(user, facts);
  if (unaryOf(user))
    return true;
  if (const auto *choice = dyn_cast<ConditionalOperator>(&user))
    return holds(choice->getCond()) || isOnlyValueUsed(user, facts);
  // A constant 0 would become the null pointer, which is not address 0 in every memory.
  if (isa<ExplicitCastExpr>(user) && user.getType()->isPointerType() &&
      expr.getType()->isIntegerType())
    return false;
  if (isa<ExplicitCastExpr, ConvertVectorExpr>(user))
    return user.isPRValue() || (user.isTypeDependent() && !isa<CXXReinterpretCastExpr>(user));
  if (auto call = CallSite::of(user))
    return isPassedAsValue(expr, *call, facts);
  if (const auto *member = dyn_cast<MemberExpr>(&user);
      member && isa<CXXConversionDecl>(member->getMemberDecl()))
    return isFromSystem(*member->getMemberDecl());
  if (holds(objectOf(user)))
    return isOnlyValueUsed(user, facts);
  if (isa<InitListExpr>(user)) {
    const Expr *element = &expr;
    while (facts.tree.parentOf(*element) != &user)
      element = cast<Expr>(facts.tree.parentOf(*element));
    return element->isPRValue() && !user.isTypeDependent() && !user.getType()->isVoidType();
  }
  return isa<ArraySubscriptExpr>(user) || holds(pointerOf(user));
}

} // namespace

bool isOnlyValueUsed(const Expr &expr, FunctionFacts &facts) {
  const Stmt *user = facts.tree.userOf(expr);
  if (!user)
    return false;
  if (const auto *outer = dyn_cast<Expr>(user))
    return isOperandOf(*outer, expr, facts);
  if (const auto *declaration = dyn_cast<DeclStmt>(user))
    return llvm::any_of(declaration->decls(), [&](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      return variable && variable->getInit() && facts.tree.contains(*variable->getInit(), expr) &&
             keepsOnlyValue(variable->getType());
    });
  if (isa<ReturnStmt>(user))
    return keepsOnlyValue(facts.function.getReturnType());
  return !isa<AsmStmt>(user) || expr.isPRValue() || isLoad(facts.tree.parentOf(expr));
}

} // namespace clang::gputidy
