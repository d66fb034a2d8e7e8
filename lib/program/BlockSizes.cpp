#include "gpu-tidy/program/BlockSizes.h"

#include "HostValues.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <bitset>

namespace clang::gputidy {
namespace {

/// The values that an extent may have. A launch fails with any other.
using Candidates = std::bitset<MostThreadsInBlock + 1>;

Candidates candidatesWhere(llvm::function_ref<bool(std::int64_t)> holds) {
  Candidates candidates;
  for (unsigned value = 1; value <= MostThreadsInBlock; ++value)
    candidates[value] = holds(value);
  return candidates;
}

Candidates anyValue() { return Candidates().set().reset(0); }

class Narrower {
public:
  Narrower(const Launch &launch, Program &program)
      : launch(launch), tree(program.trees.of(*launch.caller)), variables(program.variables),
        context(launch.caller->getASTContext()) {}

  BlockSizes run() {
    const CXXConstructExpr *block = constructionOf(launch.blockArgument());
    std::uint64_t fewest = 1;
    std::uint64_t most = 1;
    for (auto [axis, known] : llvm::enumerate(launch.block)) {
      Candidates candidates = block ? candidatesOf(*block->getArg(axis)) : anyValue();
      if (known) {
        candidates = candidatesWhere([&](std::int64_t it) { return it == *known; });
        sizes.numbers.push_back(block ? block->getArg(axis) : launch.blockArgument());
      }
      if (candidates.none())
        candidates = anyValue();
      auto values = llvm::filter_to_vector(llvm::seq<unsigned>(candidates.size()),
                                           [&](unsigned it) { return candidates[it]; });
      fewest *= values.front();
      most *= values.back();
    }
    sizes.size.fewestThreads = std::min<std::uint64_t>(fewest, MostThreadsInBlock);
    sizes.size.mostThreads = std::min<std::uint64_t>(most, MostThreadsInBlock);
    if (auto bytes = launch.dynamicSharedBytes; bytes >= 0 && bytes <= INT_MAX)
      sizes.size.dynamicSharedBytes = static_cast<unsigned>(*bytes);
    return sizes;
  }

private:
  bool isFixed(const VarDecl &variable) {
    return variable.hasLocalStorage() && !variable.getType()->isReferenceType() &&
           !variable.getType().isVolatileQualified() &&
           (variable.getType().isConstQualified() || !variables.isEverChanged(variable));
  }

  const Expr *onlyValueOf(const Expr &expr) {
    const VarDecl *variable = variableOf(expr);
    return variable && tree.declarationOf(*variable) && isFixed(*variable) && variable->getInit() &&
                   !tree.contains(*variable->getInit(), expr)
               ? variable->getInit()
               : nullptr;
  }

  const CXXConstructExpr *constructionOf(const Expr *size) {
    const Expr *expr = size ? size->IgnoreImplicit()->IgnoreParenCasts() : nullptr;
    if (expr != size)
      return constructionOf(expr);
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(expr);
    if (!construction)
      return expr ? constructionOf(onlyValueOf(*expr)) : nullptr;
    if (construction->getConstructor()->isCopyOrMoveConstructor())
      return constructionOf(construction->getArg(0));
    return isDim3(*construction) ? construction : nullptr;
  }

  /// It has the same value wherever it is in scope.
  bool isSteady(const Expr &expr) {
    return isConstant(expr, context) || llvm::all_of(tree.nodesIn(expr), [&](const Stmt *node) {
             if (const auto *name = dyn_cast<DeclRefExpr>(node))
               return isConstant(*name, context) ||
                      (variableOf(*name) && isFixed(*variableOf(*name)));
             const auto *binary = dyn_cast<BinaryOperator>(node);
             return binary ? !binary->isAssignmentOp()
                           : isa<IntegerLiteral, ParenExpr, CastExpr>(node);
           });
  }

  /// A launch keeps the low 32 bits, which can make a large extent of a negative one.
  bool mayComeRound(const Expr &extent) const {
    return extent.getType()->isSignedIntegerType() && context.getIntWidth(extent.getType()) > 32;
  }

  std::optional<std::int64_t> numberOf(const Expr &expr) {
    auto number = integerConstantOf(expr, context);
    if (number)
      sizes.numbers.push_back(&expr);
    return number ? number->tryExtValue() : std::nullopt;
  }

  Candidates candidatesOf(const Expr &given) {
    if (auto number = numberOf(given))
      return candidatesWhere([&](std::int64_t it) { return it == *number; });
    const Expr &extent = *given.IgnoreParenImpCasts();
    Candidates candidates = anyValue();
    if (const auto *choice = dyn_cast<ConditionalOperator>(&extent))
      return candidatesOf(*choice->getTrueExpr()) | candidatesOf(*choice->getFalseExpr());
    if (const auto *call = dyn_cast<CallExpr>(&written(extent));
        call && calleeName(*call) == "min" && call->getNumArgs() == 2 &&
        isFromSdk(*call->getDirectCallee()) && !mayComeRound(extent))
      for (const Expr *argument : call->arguments())
        if (auto most = numberOf(written(*argument)))
          candidates &= candidatesWhere([&](std::int64_t it) { return it <= *most; });
    // A narrower type would bring other values round.
    if (const Expr *value = onlyValueOf(extent);
        value && extent.getType()->isIntegerType() && context.getIntWidth(extent.getType()) >= 32)
      candidates &= candidatesOf(*value);
    if (!isSteady(extent) || mayComeRound(extent))
      return candidates;
    for (const Launch::Condition &condition : launch.conditions)
      if (Candidates allowed = allowedBy(*condition.test, condition.holds, extent);
          allowed != anyValue()) {
        candidates &= allowed;
        sizes.tests.push_back(condition.test);
      }
    return candidates;
  }

  Candidates allowedBy(const Expr &given, bool holds, const Expr &extent) {
    const Expr &test = *given.IgnoreParenImpCasts();
    if (const auto *call = dyn_cast<CallExpr>(&test);
        call && calleeName(*call) == "__builtin_expect")
      return allowedBy(*call->getArg(0), holds, extent);
    if (const auto *negation = dyn_cast<UnaryOperator>(&test);
        negation && negation->getOpcode() == UO_LNot)
      return allowedBy(*negation->getSubExpr(), !holds, extent);
    const auto *binary = dyn_cast<BinaryOperator>(&test);
    if (binary && binary->isLogicalOp()) {
      Candidates left = allowedBy(*binary->getLHS(), holds, extent);
      Candidates right = allowedBy(*binary->getRHS(), holds, extent);
      return holds == (binary->getOpcode() == BO_LAnd) ? left & right : left | right;
    }
    if (!binary || !binary->isComparisonOp())
      return anyValue();
    bool isLeft = isSameExpression(*binary->getLHS()->IgnoreParenImpCasts(), extent, context);
    if (!isLeft && !isSameExpression(*binary->getRHS()->IgnoreParenImpCasts(), extent, context))
      return anyValue();
    auto other = numberOf(isLeft ? *binary->getRHS() : *binary->getLHS());
    if (!other)
      return anyValue();
    BinaryOperatorKind kind =
        isLeft ? binary->getOpcode() : BinaryOperator::reverseComparisonOp(binary->getOpcode());
    return candidatesWhere([&](std::int64_t it) {
      bool passesLess = kind == BO_LT || kind == BO_LE || kind == BO_NE;
      bool passesMore = kind == BO_GT || kind == BO_GE || kind == BO_NE;
      bool passesEqual = kind == BO_LE || kind == BO_GE || kind == BO_EQ;
      return holds == (it == *other ? passesEqual
                                    : (it < *other && passesLess) || (it > *other && passesMore));
    });
  }

  const Launch &launch;
  const SyntaxTree &tree;
  Variables &variables;
  const ASTContext &context;
  BlockSizes sizes;
};

} // namespace

BlockSizes blockSizesOf(const Launch &launch, Program &program) {
  return Narrower(launch, program).run();
}

bool isBlockTested(const Launch &launch) {
  PassedPointer block = PassedPointer::of(launch.blockArgument());
  return llvm::any_of(launch.conditions, [&](const Launch::Condition &condition) {
    return llvm::any_of(PassedPointer::of(condition.test).ingredients, [&](const VarDecl *it) {
      return block.ingredients.contains(it) &&
             (it->getType()->isArrayType() ||
              identifierOf(it->getType()->getAsCXXRecordDecl()) == "dim3");
    });
  });
}

std::vector<LaunchSize> launchSizesOf(const FunctionDecl &kernel, Program &program) {
  std::set<LaunchSize> sizes;
  const KernelLaunches &launches = program.launches.of(kernel);
  for (const Launch &launch : launches.all)
    sizes.insert(blockSizesOf(launch, program).size);
  if (launches.all.empty())
    sizes.emplace();
  std::vector<LaunchSize> bounded(sizes.begin(), sizes.end());
  if (auto bound = program.launches.mostThreadsOf(kernel); bound > 0)
    for (LaunchSize &size : bounded)
      size.mostThreads = std::clamp<Integer>(*bound, size.fewestThreads, size.mostThreads);
  return bounded;
}

} // namespace clang::gputidy
