#include "gpu-tidy/program/SameArgument.h"

#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/program/Program.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DeepestFollowed = 4;

/// What the pointer may be taken from, without casts and offsets.
void addBases(const Expr &pointer, Sameness sameness, Program &program,
              SmallVectorImpl<const Expr *> &bases, unsigned depth = 0) {
  auto follow = [&](const Expr *part) { addBases(*part, sameness, program, bases, depth); };
  const Expr &bare = *pointer.IgnoreParenCasts();
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&bare))
    return follow(omitted->getExpr());
  if (const auto *sum = dyn_cast<BinaryOperator>(&bare); sum && sum->isAdditiveOp())
    return follow(sum->getLHS()->getType()->isIntegerType() ? sum->getRHS() : sum->getLHS());
  if (const auto *choice = dyn_cast<ConditionalOperator>(&bare);
      choice && sameness == Sameness::Perhaps) {
    follow(choice->getTrueExpr());
    return follow(choice->getFalseExpr());
  }
  if (const auto *address = dyn_cast<UnaryOperator>(&bare);
      address && address->getOpcode() == UO_AddrOf)
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(address->getSubExpr()->IgnoreParens()))
      return follow(element->getBase());
  if (isa<CallExpr, CXXNewExpr>(bare) && depth > 0)
    return;
  if (bare.getType()->isPointerType() || bare.getType()->isArrayType())
    bases.push_back(&bare);
  const VarDecl *variable = variableOf(bare);
  if (!variable || !variable->getType()->isPointerType() || depth++ == DeepestFollowed)
    return;
  if (sameness == Sameness::Plainly && !program.variables.valuesAssignedTo(*variable).empty())
    return;
  if (variable->getInit())
    follow(variable->getInit());
  llvm::for_each(program.variables.valuesAssignedTo(*variable), follow);
}

bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Sameness sameness,
                     Program &program, unsigned depth) {
  const auto *function = dyn_cast<FunctionDecl>(first.getDeclContext());
  if (!function || function != second.getDeclContext() || depth == DeepestFollowed)
    return false;
  auto areSame = [&](const Expr &a, const Expr &b) {
    const auto *left = dyn_cast_or_null<ParmVarDecl>(variableOf(a));
    const auto *right = dyn_cast_or_null<ParmVarDecl>(variableOf(b));
    return isSameExpression(a, b, first.getASTContext()) ||
           (left && right && areGivenTheSame(*left, *right, sameness, program, depth + 1));
  };
  return llvm::any_of(program.calls.callsTo(*function), [&](const Call &call) {
    const Expr *a = call.site.argumentFor(first);
    const Expr *b = call.site.argumentFor(second);
    if (!a || !b)
      return false;
    SmallVector<const Expr *> lefts;
    SmallVector<const Expr *> rights;
    addBases(*a, sameness, program, lefts);
    addBases(*b, sameness, program, rights);
    return llvm::any_of(lefts, [&](const Expr *left) {
      return llvm::any_of(rights, [&](const Expr *right) { return areSame(*left, *right); });
    });
  });
}

} // namespace

bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Sameness sameness,
                     Program &program) {
  return areGivenTheSame(first, second, sameness, program, 0);
}

} // namespace clang::gputidy
