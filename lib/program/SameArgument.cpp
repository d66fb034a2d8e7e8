#include "gpu-tidy/program/SameArgument.h"

#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/program/Program.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DeepestFollowed = 4;

/// Finds the pointers and variables that an address may be taken from, without casts and offsets.
class BaseFinder {
public:
  BaseFinder(const Expr &argument, Sameness sameness, Program &program)
      : sameness(sameness), program(program) {
    if (argument.isGLValue() && !argument.getType()->isPointerType())
      addObject(argument, 0);
    else
      addPointer(argument, 0);
  }

  SmallVector<const Expr *> bases;

private:
  void addObject(const Expr &lvalue, unsigned depth) {
    const Expr *whole = lvalue.IgnoreParenCasts();
    if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(whole))
      return addObject(*omitted->getExpr(), depth);
    while (objectOf(*whole))
      whole = objectOf(*whole)->IgnoreParenCasts();
    bases.push_back(whole);
    const VarDecl *variable = variableOf(*whole);
    if (const Expr *pointer = pointerOf(*whole))
      addPointer(*pointer, depth);
    else if (variable && variable->getType()->isReferenceType() && variable->getInit() &&
             depth < DeepestFollowed)
      addObject(*variable->getInit(), depth + 1);
  }

  void addPointer(const Expr &pointer, unsigned depth) {
    const Expr &bare = *pointer.IgnoreParenCasts();
    if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&bare))
      return addPointer(*omitted->getExpr(), depth);
    if (const auto *sum = dyn_cast<BinaryOperator>(&bare); sum && sum->isAdditiveOp())
      return addPointer(
          *(sum->getLHS()->getType()->isIntegerType() ? sum->getRHS() : sum->getLHS()), depth);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&bare);
        choice && sameness == Sameness::Perhaps) {
      addPointer(*choice->getTrueExpr(), depth);
      return addPointer(*choice->getFalseExpr(), depth);
    }
    if (const auto *address = dyn_cast<UnaryOperator>(&bare);
        address && address->getOpcode() == UO_AddrOf)
      return addObject(*address->getSubExpr(), depth);
    if (bare.getType()->isArrayType())
      return addObject(bare, depth);
    if (!bare.getType()->isPointerType() || (isa<CallExpr, CXXNewExpr>(bare) && depth > 0))
      return;
    bases.push_back(&bare);
    const VarDecl *variable = variableOf(bare);
    if (!variable || depth == DeepestFollowed)
      return;
    SmallVector<const Expr *, 1> values = program.variables.valuesAssignedTo(*variable);
    if (sameness == Sameness::Plainly && !values.empty())
      return;
    if (variable->getInit())
      values.push_back(variable->getInit());
    for (const Expr *value : values)
      addPointer(*value, depth + 1);
  }

  Sameness sameness;
  Program &program;
};

/// `this->p` is `p`.
const ValueDecl *ownMemberOf(const Expr &expr) {
  const auto *member = dyn_cast<MemberExpr>(&expr);
  return member && isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
             ? member->getMemberDecl()
             : nullptr;
}

bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Sameness sameness,
                     Program &program, unsigned depth) {
  const auto *function = dyn_cast<FunctionDecl>(first.getDeclContext());
  if (!function || function != second.getDeclContext() || depth == DeepestFollowed)
    return false;
  auto areSame = [&](const Expr &a, const Expr &b) {
    const auto *left = dyn_cast_or_null<ParmVarDecl>(variableOf(a));
    const auto *right = dyn_cast_or_null<ParmVarDecl>(variableOf(b));
    if (isa<CXXThisExpr>(a))
      return false;
    return isSameExpression(a, b, first.getASTContext()) ||
           (ownMemberOf(a) && ownMemberOf(a) == ownMemberOf(b)) ||
           (left && right && areGivenTheSame(*left, *right, sameness, program, depth + 1));
  };
  return llvm::any_of(program.calls.callsTo(*function), [&](const Call &call) {
    const Expr *a = call.site.argumentFor(first);
    const Expr *b = call.site.argumentFor(second);
    if (!a || !b)
      return false;
    SmallVector<const Expr *> rights = BaseFinder(*b, sameness, program).bases;
    return llvm::any_of(BaseFinder(*a, sameness, program).bases, [&](const Expr *left) {
      return llvm::any_of(rights, [&](const Expr *right) { return areSame(*left, *right); });
    });
  });
}

bool isGiven(const ParmVarDecl &parameter, const VarDecl &object, Program &program,
             unsigned depth) {
  const auto *function = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  if (!function || depth == DeepestFollowed)
    return false;
  auto leadsToObject = [&](const Expr *base) {
    const VarDecl *variable = variableOf(*base);
    const auto *passed = dyn_cast_or_null<ParmVarDecl>(variable);
    return declaresSameEntity(variable, &object) ||
           (passed && isGiven(*passed, object, program, depth + 1));
  };
  return llvm::any_of(program.calls.callsTo(*function), [&](const Call &call) {
    const Expr *argument = call.site.argumentFor(parameter);
    return argument &&
           llvm::any_of(BaseFinder(*argument, Sameness::Perhaps, program).bases, leadsToObject);
  });
}

} // namespace

bool isGiven(const ParmVarDecl &parameter, const VarDecl &object, Program &program) {
  return isGiven(parameter, object, program, 0);
}

bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Sameness sameness,
                     Program &program) {
  return areGivenTheSame(first, second, sameness, program, 0);
}

} // namespace clang::gputidy
