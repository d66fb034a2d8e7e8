#include "gpu-tidy/rewrite/Code.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CharInfo.h"

namespace clang::gputidy {
namespace {

/// An operator as it is spelled, whichever function it calls.
struct Spelled {
  std::optional<BinaryOperatorKind> infix;
  const Expr *left = nullptr;
  bool isPrefix = false;
};

Spelled operatorOf(const Stmt &node) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&node))
    return {binary->getOpcode(), binary->getLHS()};
  if (const auto *unary = dyn_cast<UnaryOperator>(&node))
    return {.isPrefix = !unary->isPostfix()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&node);
  if (!call || llvm::is_contained({OO_Call, OO_Subscript, OO_Arrow}, call->getOperator()))
    return {.isPrefix = isa<CStyleCastExpr, UnaryExprOrTypeTraitExpr>(node)};
  if (call->getNumArgs() == 1 ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, call->getOperator()))
    return {.isPrefix = call->getNumArgs() == 1};
  return {BinaryOperator::getOverloadedOpcode(call->getOperator()), call->getArg(0)};
}

/// The child that has all of the node's text, such as the operand of an implicit conversion.
const Expr *soleTextOf(const Stmt &node) {
  if (isa<SubstNonTypeTemplateParmExpr, PseudoObjectExpr>(node))
    return nullptr;
  const auto *call = dyn_cast<CXXMemberCallExpr>(&node);
  if (call && call->getImplicitObjectArgument()->getEndLoc() == call->getEndLoc())
    return call->getImplicitObjectArgument();
  for (const Stmt *child : node.children())
    if (isa_and_nonnull<Expr>(child) && child->getSourceRange() == node.getSourceRange())
      return cast<Expr>(child);
  return nullptr;
}

Precedence tighterThan(Precedence precedence) {
  return static_cast<Precedence>(static_cast<unsigned>(precedence) + 1);
}

} // namespace

Precedence precedenceOf(BinaryOperatorKind opcode) {
  // Clang lists its operators from the tightest to the loosest.
  constexpr std::pair<BinaryOperatorKind, Precedence> LastOfEach[] = {
      {BO_PtrMemI, Precedence::PointerToMember},
      {BO_Rem, Precedence::Multiplicative},
      {BO_Sub, Precedence::Additive},
      {BO_Shr, Precedence::Shift},
      {BO_Cmp, Precedence::Spaceship},
      {BO_GE, Precedence::Relational},
      {BO_NE, Precedence::Equality},
      {BO_And, Precedence::BitAnd},
      {BO_Xor, Precedence::BitXor},
      {BO_Or, Precedence::BitOr},
      {BO_LAnd, Precedence::LogicalAnd},
      {BO_LOr, Precedence::LogicalOr},
      {BO_OrAssign, Precedence::Assignment},
      {BO_Comma, Precedence::Comma}};
  return llvm::find_if(LastOfEach, [&](const auto &it) { return opcode <= it.first; })->second;
}

Precedence precedenceOf(const Expr &expr) {
  if (const Expr *inner = soleTextOf(expr))
    return precedenceOf(*inner);
  Spelled spelled = operatorOf(expr);
  if (spelled.infix)
    return precedenceOf(*spelled.infix);
  if (spelled.isPrefix)
    return Precedence::Prefix;
  if (isa<AbstractConditionalOperator>(expr))
    return Precedence::Conditional;
  return isa<DeclRefExpr, IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, CXXThisExpr, SubstNonTypeTemplateParmExpr, ParenExpr, CallExpr,
             MemberExpr, PseudoObjectExpr, ArraySubscriptExpr, ExtVectorElementExpr, UnaryOperator,
             ExplicitCastExpr, CXXConstructExpr, ConvertVectorExpr, ShuffleVectorExpr,
             CXXScalarValueInitExpr, TypeTraitExpr, SizeOfPackExpr, GNUNullExpr, OverloadExpr>(expr)
             ? Precedence::Postfix
             : Precedence::Comma;
}

Precedence precedenceOfOperand(BinaryOperatorKind opcode, bool isLeft) {
  if (BinaryOperator::isShiftOp(opcode) || BinaryOperator::isBitwiseOp(opcode))
    return Precedence::Prefix;
  // Clang refuses a chain such as `a < b > c`.
  return isLeft && !BinaryOperator::isComparisonOp(opcode) ? precedenceOf(opcode)
                                                           : tighterThan(precedenceOf(opcode));
}

Precedence precedenceAt(const Expr &expr, const SyntaxTree &tree) {
  const auto *parent = dyn_cast_or_null<Expr>(tree.parentOf(expr));
  if (!parent)
    return Precedence::Assignment;
  if (parent->getSourceRange() == expr.getSourceRange() || soleTextOf(*parent) ||
      (isa<MemberExpr>(parent) && parent->getEndLoc() == expr.getEndLoc()))
    return precedenceAt(*parent, tree);
  Spelled spelled = operatorOf(*parent);
  if (spelled.infix && BinaryOperator::isAssignmentOp(*spelled.infix))
    return spelled.left == &expr ? Precedence::LogicalOr : Precedence::Assignment;
  if (spelled.infix)
    return precedenceOfOperand(*spelled.infix, spelled.left == &expr);
  if (spelled.isPrefix)
    return Precedence::Prefix;
  bool isFirst = parent->getBeginLoc() == expr.getBeginLoc();
  if (isa<ConditionalOperator>(parent))
    return isFirst ? Precedence::LogicalOr : Precedence::Assignment;
  bool isInBrackets = !isFirst && isa<ParenExpr, ArraySubscriptExpr, CallExpr, CXXConstructExpr,
                                      InitListExpr, ExplicitCastExpr, ParenListExpr>(parent);
  return isInBrackets ? Precedence::Assignment : Precedence::Postfix;
}

bool wouldFuse(StringRef left, StringRef right) {
  if (left.empty() || right.empty())
    return false;
  StringRef word = left.substr(left.find_last_not_of("0123456789ABCDEFabcdefxX.") + 1);
  // The preprocessor reads `0xe+1` and `1.x` as one number each.
  if (!word.empty() && isDigit(word.front()) &&
      (right.front() == '.' ||
       (word.ends_with_insensitive("e") && StringRef("+-").contains(right.front()))))
    return true;
  if (isAsciiIdentifierContinue(left.back()))
    return isAsciiIdentifierContinue(right.front());
  return llvm::is_contained<StringRef>({"++", "--", "/*", "*/", "&&", "<:", "::"},
                                       std::string{left.back(), right.front()});
}

} // namespace clang::gputidy
