#include "gpu-tidy/analysis/values/Evaluator.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

using Kind = Symbol::Kind;

static Integer toInteger(const llvm::APSInt &value) {
  return value.isSigned() ? Integer(value.getSExtValue()) : Integer(value.getZExtValue());
}

Polynomial Evaluator::named(const NamedDecl &decl, std::optional<IntegerType> type) {
  return table.intern({.kind = Kind::Named, .type = type, .decl = &decl});
}

Polynomial Evaluator::opaque(const Expr &expr, std::optional<IntegerType> type) {
  return table.intern(
      {.kind = Kind::Opaque, .type = type, .since = positionOf(expr), .expr = &expr});
}

Polynomial &Evaluator::Memo::operator[](const Expr &expr) {
  Polynomial *&entry = known[&expr];
  if (!entry)
    entry = new (memory.Allocate()) Polynomial();
  return *entry;
}

Polynomial Evaluator::valueOf(const Expr &outer) {
  const Expr &expr = *outer.IgnoreParens();
  if (isLoad(&expr))
    return valueOf(*cast<CastExpr>(expr).getSubExpr());
  if (const Polynomial *known = values.find(expr))
    return *known;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Polynomial value = Depth.isPassedBy(depth) ? Polynomial::unknown() : compute(expr);
  if (!value.isKnown())
    value = opaque(expr, integerType(expr.getType()));
  // A definition that refers to itself has been given a value meanwhile.
  const Polynomial *earlier = values.find(expr);
  return earlier ? *earlier : values[expr] = value;
}

Polynomial Evaluator::valueOf(ThreadIndex index) {
  return table.intern({.kind = Kind::Thread, .type = IntegerType{32, false}, .index = index});
}

Polynomial Evaluator::detailOf(const Expr &expr) {
  auto type = integerType(expr.getType());
  if (!type)
    return Polynomial::unknown();
  if (auto binary = binaryOf(expr); binary && (binary->opcode == BO_Xor || binary->opcode == BO_Or))
    return table.apply(binary->opcode == BO_Xor ? Kind::Xor : Kind::Or, valueOf(*binary->left),
                       valueOf(*binary->right), *type);
  if (callsIntrinsicWith(Trait::LaneNumber, expr))
    return table.intern({.kind = Kind::Lane, .type = type});
  if (callsIntrinsicWith(Trait::Absolute, expr) && cast<CallExpr>(expr).getNumArgs() == 1) {
    Polynomial value = valueOf(*cast<CallExpr>(expr).getArg(0));
    return table.apply(Kind::Maximum, value, value * -1, *type);
  }
  if (!callsIntrinsicWith(Trait::ShortProduct, expr))
    return Polynomial::unknown();
  // It is called where the factors fit their 24 bits.
  const auto &call = cast<CallExpr>(expr);
  return call.getNumArgs() == 2 ? valueOf(*call.getArg(0)) * valueOf(*call.getArg(1))
                                : Polynomial::unknown();
}

Polynomial Evaluator::compute(const Expr &expr) {
  if (isa<ParenListExpr>(expr))
    return Polynomial::unknown();
  auto index = threadIndexOf(expr);
  if (!index)
    index = threadIndexOfType(expr.getType());
  if (index)
    return valueOf(*index);
  if (expr.getType()->isArrayType())
    return addressOf(expr);
  if (!expr.getType()->isPointerType() && !integerType(expr.getType()))
    return Polynomial::unknown();
  if (const auto *full = dyn_cast<FullExpr>(&expr))
    return valueOf(*full->getSubExpr());
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return valueOf(*temporary->getSubExpr());
  if (const auto *list = dyn_cast<InitListExpr>(&expr); list && list->getNumInits() == 1)
    return valueOf(*list->getInit(0));
  if (const auto *self = dyn_cast<CXXThisExpr>(&expr))
    return addressOfThis(*self);
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expr))
    if (isa<NonTypeTemplateParmDecl>(reference->getDecl()))
      return named(*reference->getDecl(), integerType(expr.getType()));

  Polynomial value = Polynomial::unknown();
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    value = computeCast(*cast);
  else if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    value = computeUnary(*unary);
  else if (binaryOf(expr))
    value = computeBinary(expr);
  else if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
    value = computeChoice(*choice);
  else if (const auto *call = dyn_cast<CallExpr>(&expr))
    value = computeCall(*call);
  if (value.isKnown())
    return value;
  if (auto constant = integerConstantOf(expr, context))
    return toInteger(*constant);
  return heldBy(expr);
}

Polynomial Evaluator::computeCast(const CastExpr &cast) {
  const Expr &operand = *cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_ArrayToPointerDecay:
    return addressOf(operand);
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_BitCast:
    return valueOf(operand);
  case CK_IntegralCast:
    return integerType(operand.getType()) ? converted(valueOf(operand), cast.getType())
                                          : Polynomial::unknown();
  case CK_NullToPointer:
    return {};
  default:
    return Polynomial::unknown();
  }
}

Polynomial Evaluator::computeUnary(const UnaryOperator &unary) {
  const Expr &operand = *unary.getSubExpr();
  switch (unary.getOpcode()) {
  case UO_Plus:
    return valueOf(operand);
  case UO_Minus:
    return arithmetic(BO_Sub, {}, valueOf(operand), unary.getType());
  case UO_Not:
    return arithmetic(BO_Sub, -1, valueOf(operand), unary.getType());
  case UO_AddrOf:
    return addressOf(operand);
  case UO_PostInc:
  case UO_PostDec:
    return heldBefore(unary);
  case UO_PreInc:
  case UO_PreDec:
    return storedIn(operand);
  default:
    return Polynomial::unknown();
  }
}

Polynomial Evaluator::computeBinary(const Expr &expr) {
  BinaryOperation binary = *binaryOf(expr);
  if (binary.opcode == BO_Comma)
    return valueOf(*binary.right);
  if (binary.assigns())
    return storedIn(*binary.left);
  QualType left = binary.left->getType();
  if (left->isPointerType() && binary.right->getType()->isPointerType())
    return binary.opcode == BO_Sub ? (valueOf(*binary.left) - valueOf(*binary.right))
                                         .dividedBy(sizeOf(left->getPointeeType()).value_or(0))
                                   : Polynomial::unknown();
  if (BinaryOperator::isComparisonOp(binary.opcode) || BinaryOperator::isLogicalOp(binary.opcode))
    return Polynomial::unknown();
  if (binary.right->getType()->isPointerType())
    std::swap(binary.left, binary.right);
  return arithmetic(binary.opcode, valueOf(*binary.left), valueOf(*binary.right), expr.getType());
}

static bool mayWrite(const Stmt &node) {
  if (const auto *expr = dyn_cast<Expr>(&node); expr && threadIndexOf(*expr))
    return false;
  const auto *call = dyn_cast<CallExpr>(&node);
  bool isUnknownCall =
      call ? !callsIntrinsicWith(Trait::Extreme, *call) : isa<CXXConstructExpr>(node);
  return isUnknownCall || assignedBy(node) ||
         llvm::any_of(node.children(), [](const Stmt *it) { return it && mayWrite(*it); });
}

Polynomial Evaluator::computeCall(const CallExpr &call) {
  Intrinsic intrinsic = intrinsicOf(call);
  auto type = integerType(call.getType());
  if (!type || (intrinsic != Intrinsic::Min && intrinsic != Intrinsic::Max) ||
      call.getNumArgs() != 2)
    return Polynomial::unknown();
  // `std::max(k, k++)` reads through its references only once both arguments are worked out.
  for (unsigned index : {0U, 1U})
    if (call.getArg(index)->isGLValue() && written(*call.getArg(index)).isGLValue() &&
        mayWrite(*call.getArg(1 - index)))
      return Polynomial::unknown();
  auto argument = [&](unsigned index) {
    const Expr &expr = *call.getArg(index);
    return ASTContext::hasSameUnqualifiedType(expr.getType(), call.getType())
               ? valueOf(expr)
               : table.wrap(valueOf(expr), *type);
  };
  return table.apply(intrinsic == Intrinsic::Min ? Kind::Minimum : Kind::Maximum, argument(0),
                     argument(1), *type);
}

Polynomial Evaluator::computeChoice(const ConditionalOperator &choice) {
  Polynomial whenTrue = valueOf(*choice.getTrueExpr());
  Polynomial whenFalse = valueOf(*choice.getFalseExpr());
  auto test = comparisonOf(*choice.getCond());
  auto type = integerType(choice.getType());
  if (!type || !test || test->kind != Comparison::Kind::NotNegative)
    return Polynomial::unknown();
  if (auto slack = test->slack.constant())
    return *slack >= 0 ? whenTrue : whenFalse;
  auto tests = [&](const Polynomial &difference) {
    return test->slack == difference || test->slack + 1 == difference;
  };
  if (tests(whenFalse - whenTrue))
    return table.apply(Kind::Minimum, whenTrue, whenFalse, *type);
  if (tests(whenTrue - whenFalse))
    return table.apply(Kind::Maximum, whenTrue, whenFalse, *type);
  return Polynomial::unknown();
}

std::optional<Comparison> Evaluator::comparisonOf(const Expr &condition) {
  auto isNumber = [&](const Expr &expr) {
    return expr.getType()->isPointerType() || integerType(expr.getType());
  };
  const Expr *expr = condition.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(expr))
    return comparisonOf(*full->getSubExpr());
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(expr))
    if (cast->getCastKind() == CK_IntegralToBoolean || cast->getCastKind() == CK_PointerToBoolean)
      expr = cast->getSubExpr();
  if (const auto *unary = dyn_cast<UnaryOperator>(expr); unary && unary->getOpcode() == UO_LNot) {
    auto inner = comparisonOf(*unary->getSubExpr());
    return inner ? std::optional(inner->negated()) : std::nullopt;
  }
  const auto *binary = dyn_cast<BinaryOperator>(expr);
  if (!binary || !binary->isComparisonOp() || binary->getOpcode() == BO_Cmp) {
    if (!isNumber(*expr))
      return std::nullopt;
    return Comparison{Comparison::Kind::NotZero, valueOf(*expr)};
  }
  if (!isNumber(*binary->getLHS()) || !isNumber(*binary->getRHS()))
    return std::nullopt;
  return compare(binary->getOpcode(), valueOf(*binary->getLHS()), valueOf(*binary->getRHS()));
}

} // namespace clang::gputidy
