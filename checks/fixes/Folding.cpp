#include "Folding.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DeepestFollowed = 8;

/// Clang fuses no multiply and add in what it works out as a constant.
class FoldingJudge {
public:
  FoldingJudge(const std::set<Origin> &folded, FunctionFacts &facts)
      : folded(folded), facts(facts) {}

  bool mayChange(const Stmt &node) {
    if (auto call = CallSite::of(node); call && call->callee && noticesConstants(*call))
      return true;
    const auto *product = dyn_cast<Expr>(&node);
    return product && mayFuseWithAdd(*product, facts.tree) && mayBecomeConstant(*product);
  }

private:
  bool readsFolded(const Stmt &code) {
    return llvm::any_of(facts.effects.accessesIn(code),
                        [&](const Access &it) { return folded.contains(it.origin); });
  }

  /// A literal elsewhere in the statement can make a constant of a whole initializer or condition.
  bool mayBecomeConstant(const Expr &expr) {
    const Stmt *statement = facts.tree.statementOf(expr);
    return readsFolded(statement ? *statement : expr) && !staysUnknown(expr, 0);
  }

  bool noticesConstants(const CallSite &call) {
    StringRef name = identifierOf(call.callee);
    if (name.ends_with("is_constant_evaluated") ||
        (isa<CallExpr>(call.expr) && isUnevaluatedCall(*cast<CallExpr>(call.expr))))
      return true;
    if (call.callee->isConstexpr() && !isFromSystem(*call.callee) && !call.callee->isTrivial())
      return readsFolded(*call.expr) || mayBecomeConstant(*call.expr);
    return call.callee->getBuiltinID() != 0 && name.starts_with("__builtin_") &&
           readsFolded(*call.expr);
  }

  bool staysUnknown(const VarDecl &variable, unsigned depth) {
    if (folded.contains(Origin::of(variable)))
      return false;
    QualType type = variable.getType();
    if (isa<ParmVarDecl>(variable) || !(type->isReferenceType() || type.isConstant(facts.context)))
      return true;
    return variable.getInit() && staysUnknown(*variable.getInit(), depth + 1);
  }

  /// Only the forms in which the value surely takes something that a run alone knows.
  bool staysUnknown(const Expr &outer, unsigned depth) {
    const Expr &expr = *outer.IgnoreParenCasts();
    auto isUnknown = [&](const Expr *it) { return it && staysUnknown(*it, depth); };
    if (depth > DeepestFollowed)
      return false;
    if (threadIndexOf(expr))
      return true;
    if (const VarDecl *variable = variableOf(expr))
      return staysUnknown(*variable, depth);
    if (const auto *member = dyn_cast<MemberExpr>(&expr))
      return isa<FieldDecl>(member->getMemberDecl()) && isUnknown(member->getBase());
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr))
      return isUnknown(element->getBase()) || isUnknown(element->getIdx());
    if (const auto *component = dyn_cast<ExtVectorElementExpr>(&expr))
      return isUnknown(component->getBase());
    if (const auto *call = dyn_cast<CallExpr>(&expr); call && call->getDirectCallee())
      return !call->getDirectCallee()->isConstexpr() &&
             call->getDirectCallee()->getBuiltinID() == 0;
    if (auto unary = unaryOf(expr))
      return unary->opcode != UO_AddrOf && isUnknown(unary->operand);
    auto binary = binaryOf(expr);
    return isa<CXXThisExpr>(expr) || (binary && binary->opcode <= BO_Or &&
                                      (isUnknown(binary->left) || isUnknown(binary->right)));
  }

  const std::set<Origin> &folded;
  FunctionFacts &facts;
};

} // namespace

bool mayFoldDifferently(const Stmt &code, const std::set<Origin> &folded, FunctionFacts &facts) {
  FoldingJudge judge(folded, facts);
  return llvm::any_of(facts.tree.nodesIn(code),
                      [&](const Stmt *node) { return judge.mayChange(*node); });
}

bool showsBadOperand(const Stmt &code, SymbolId symbol, const Polynomial &value,
                     FunctionFacts &facts) {
  auto constantOf = [&](const Expr &operand) {
    return facts.symbols.substitute(facts.values.valueOf(operand), symbol, value).constant();
  };
  auto isOutside = [&](const Expr &operand, Integer end) {
    auto constant = constantOf(operand);
    return constant && (*constant < 0 || *constant >= end);
  };
  // Host compilers let a variable narrow in braces, but no constant that does not fit.
  auto mayNarrow = [&](const ImplicitCastExpr &conversion) {
    const Stmt *user = facts.tree.userOf(conversion);
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(user);
    auto from = IntegerType::of(conversion.getSubExpr()->getType(), facts.context);
    auto to = IntegerType::of(conversion.getType(), facts.context);
    if (!from || !(construction ? construction->isListInitialization()
                                : isa_and_nonnull<InitListExpr>(user)))
      return false;
    constexpr Integer ExactInFloat = 1 << 24;
    Interval room = to ? to->range() : Interval{-ExactInFloat, ExactInFloat};
    auto constant = constantOf(*conversion.getSubExpr());
    Interval given = constant ? Interval{*constant, *constant} : from->range();
    return given.lowest < room.lowest || given.highest > room.highest;
  };
  return llvm::any_of(facts.tree.nodesIn(code), [&](const Stmt *node) {
    if (const auto *conversion = dyn_cast<ImplicitCastExpr>(node))
      return mayNarrow(*conversion);
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(node)) {
      const ConstantArrayType *array = facts.context.getAsConstantArrayType(
          element->getBase()->IgnoreParenImpCasts()->getType());
      return array && isOutside(*element->getIdx(), array->getZExtSize());
    }
    const auto *binary = dyn_cast<BinaryOperator>(node);
    if (!binary || !binary->getType()->isIntegerType())
      return false;
    if (binary->isShiftOp() || binary->isShiftAssignOp())
      return isOutside(*binary->getRHS(), facts.context.getIntWidth(binary->getType()));
    return llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, binary->getOpcode()) &&
           constantOf(*binary->getRHS()) == 0;
  });
}

} // namespace clang::gputidy
