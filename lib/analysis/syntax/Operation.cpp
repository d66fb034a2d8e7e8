#include "gpu-tidy/analysis/syntax/Operation.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

static bool isPlainValue(const Expr *expr) {
  QualType type = expr->getType();
  return type->isArithmeticType() || isSdkValueType(type) || threadIndexOfType(type);
}

static bool isBuiltInLike(const CXXOperatorCallExpr &call) {
  if (call.isTypeDependent())
    return true;
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee)
    return false;
  if (call.getOperator() == OO_Equal && callee->isTrivial())
    return true;
  return llvm::all_of(call.arguments(), isPlainValue) && isFromSdk(*callee);
}

BinaryOperatorKind BinaryOperation::arithmetic() const {
  return BinaryOperator::isCompoundAssignmentOp(opcode)
             ? BinaryOperator::getOpForCompoundAssignment(opcode)
             : opcode;
}

std::optional<BinaryOperation> binaryOf(const Stmt &stmt) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&stmt))
    return BinaryOperation{binary->getOpcode(), binary->getLHS(), binary->getRHS()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&stmt);
  if (!call || !call->isInfixBinaryOp() || call->getOperator() == OO_PlusPlus ||
      call->getOperator() == OO_MinusMinus || !isBuiltInLike(*call))
    return std::nullopt;
  return BinaryOperation{BinaryOperator::getOverloadedOpcode(call->getOperator()), call->getArg(0),
                         call->getArg(1)};
}

std::optional<UnaryOperation> unaryOf(const Stmt &stmt) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&stmt))
    return UnaryOperation{unary->getOpcode(), unary->getSubExpr()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&stmt);
  if (!call)
    return std::nullopt;
  OverloadedOperatorKind spelled = call->getOperator();
  bool steps = spelled == OO_PlusPlus || spelled == OO_MinusMinus;
  bool isPrefix =
      call->getNumArgs() == 1 &&
      llvm::is_contained({OO_Amp, OO_Star, OO_Plus, OO_Minus, OO_Tilde, OO_Exclaim}, spelled);
  if (!(steps || isPrefix) || !isBuiltInLike(*call))
    return std::nullopt;
  return UnaryOperation{UnaryOperator::getOverloadedOpcode(spelled, call->getNumArgs() == 2),
                        call->getArg(0)};
}

const Expr *assignedBy(const Stmt &stmt) {
  if (auto binary = binaryOf(stmt); binary && binary->assigns())
    return binary->left;
  if (auto unary = unaryOf(stmt); unary && unary->steps())
    return unary->operand;
  return nullptr;
}

SmallVector<const Expr *> operandsOfChain(const Expr &expr, BinaryOperatorKind opcode) {
  auto binary = binaryOf(written(expr));
  if (!binary || binary->opcode != opcode)
    return {&expr};
  SmallVector<const Expr *> operands = operandsOfChain(*binary->left, opcode);
  operands.append(operandsOfChain(*binary->right, opcode));
  return operands;
}

bool actsAsBuiltIn(const Stmt &call) {
  if (binaryOf(call) || unaryOf(call))
    return true;
  if (const auto *construct = dyn_cast<CXXConstructExpr>(&call))
    return construct->getConstructor()->isTrivial() ||
           (isSdkValueType(construct->getType()) &&
            llvm::all_of(construct->arguments(), isPlainValue));
  const auto *method = dyn_cast<CXXMemberCallExpr>(&call);
  return method && isa_and_nonnull<CXXConversionDecl>(method->getMethodDecl()) &&
         method->isPRValue() && isSdkValueType(method->getImplicitObjectArgument()->getType());
}

static QualType componentTypeOf(const Expr &expr) {
  const auto *vector = expr.getType()->getAs<VectorType>();
  return vector ? vector->getElementType() : expr.getType();
}

/// The operands whose value the node may hand on as it is, but for its sign.
static SmallVector<const Expr *, 2> handedOnBy(const Stmt &stmt) {
  if (auto unary = unaryOf(stmt);
      unary && llvm::is_contained({UO_Minus, UO_Plus, UO_Real, UO_Extension}, unary->opcode))
    return {unary->operand};
  if (auto binary = binaryOf(stmt); binary && binary->opcode == BO_Comma)
    return {binary->right};
  if (const auto *choice = dyn_cast<ConditionalOperator>(&stmt))
    return {choice->getTrueExpr(), choice->getFalseExpr()};
  if (const auto *list = dyn_cast<InitListExpr>(&stmt); list && list->getNumInits() == 1)
    return {list->getInit(0)};
  if (isa<ExplicitCastExpr, ConvertVectorExpr, ShuffleVectorExpr>(stmt))
    if (const auto *operand = cast<Expr>(*stmt.child_begin()); ASTContext::hasSameUnqualifiedType(
            componentTypeOf(cast<Expr>(stmt)), componentTypeOf(written(*operand))))
      return {operand};
  return {};
}

static bool isRealProduct(const Expr &outer) {
  const Expr &expr = written(outer);
  if (auto binary = binaryOf(expr); binary && binary->opcode == BO_Mul)
    return !expr.getType()->isIntegerType();
  return llvm::any_of(handedOnBy(expr), [](const Expr *it) { return isRealProduct(*it); });
}

bool mayFuseWithAdd(const Expr &expr, const SyntaxTree &tree) {
  if (!isRealProduct(expr))
    return false;
  const Stmt *user = tree.userOf(expr);
  while (user && !handedOnBy(*user).empty())
    user = tree.userOf(*cast<Expr>(user));
  auto add = user ? binaryOf(*user) : std::nullopt;
  return add && BinaryOperator::isAdditiveOp(add->arithmetic());
}

} // namespace clang::gputidy
