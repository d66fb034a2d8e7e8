#include "../support/ChosenTypes.h"
#include "../support/WitnessNotes.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

namespace {

constexpr FlagOption NarrowIndices{"NarrowIndices", false};
constexpr OptionInfo Options[] = {NarrowIndices};

/// Another instantiation may compute in another type.
bool hasTemplateType(const Expr &expr, const SyntaxTree &tree) {
  return llvm::any_of(tree.nodesIn(expr), [](const Stmt *node) {
    const auto *part = dyn_cast<Expr>(node);
    const auto *given = part ? part->getType()->getAs<SubstTemplateTypeParmType>() : nullptr;
    return given && !isFromSdk(*given->getAssociatedDecl());
  });
}

/// Only a loop's counter is wide, as in `row * width + i`, which is no sign of a large index.
bool isWidenedByCounter(const Expr &product, FunctionFacts &facts) {
  const Expr *wide = &product;
  while (wide && wide->getType()->isIntegerType() &&
         facts.context.getIntWidth(wide->getType()) < 64)
    wide = dyn_cast_or_null<Expr>(facts.tree.parentOf(*wide));
  const auto *sum = isa_and_nonnull<ImplicitCastExpr>(wide)
                        ? dyn_cast_or_null<BinaryOperator>(facts.tree.parentOf(*wide))
                        : nullptr;
  const VarDecl *other =
      sum && sum->isAdditiveOp()
          ? variableOf(written(*(sum->getLHS() == wide ? sum->getRHS() : sum->getLHS())))
          : nullptr;
  const DeclStmt *declaration = other ? facts.tree.declarationOf(*other) : nullptr;
  return declaration && isa<ForStmt>(facts.tree.parentOf(*declaration));
}

void widen(const Expr &product, CodeBuilder &builder, CheckContext &context) {
  const SyntaxTree &tree = context.facts.tree;
  const ASTContext &ast = context.facts.context;
  bool wraps = ast.getLangOpts().isSignedOverflowDefined();
  const Expr *wide = &product;
  for (; wide && ast.getIntWidth(wide->getType()) < 64;
       wide = dyn_cast_or_null<Expr>(tree.parentOf(*wide)))
    wraps |= wide->getType()->isUnsignedIntegerType();
  if (!wide || !isa<BinaryOperator>(product) || hasTemplateType(*wide, tree))
    return builder.giveUp();
  const Expr *first = &product;
  for (const auto *step = dyn_cast<BinaryOperator>(first); step && step->getOpcode() == BO_Mul;
       step = dyn_cast<BinaryOperator>(first->IgnoreParenImpCasts()))
    first = step->getLHS();

  const Expr &factor = written(*first);
  if (hasChosenArithmetic(factor, context))
    return builder.giveUp();
  builder.replace(factor, CodeBuilder::cast("static_cast",
                                            builder.typeName(wide->getType().getUnqualifiedType()),
                                            builder.copyBare(factor, *tree.statementOf(product))));
  builder.allowNewTypes();
  if (wraps)
    builder.assume("nothing in it is negative or meant to wrap at 32 bits");
}

Finding findingOf(const IndexOverflow &overflow, StringRef what, const CheckContext &context) {
  auto [a, b] = overflow.factors;
  return findingFor(
      overflow, context.quote(*overflow.deed.expr) + " may overflow 32 bits " + what.str(),
      llvm::formatv("{0} times {1} is {2}", toString(a), toString(b), toString(a * b)),
      {{overflow.access->getBeginLoc(), "the product is a part of this address"}});
}

void run(CheckContext &context) {
  const FunctionDecl &function = context.facts.function;
  llvm::MapVector<std::pair<const Stmt *, Severity>, SmallVector<const IndexOverflow *>>
      byStatement;
  for (const IndexOverflow &it : context.hazards.in(function).overflows)
    byStatement[{context.facts.tree.statementOf(*it.deed.expr),
                 it.isRemark || isWidenedByCounter(*it.deed.expr, context.facts)
                     ? Severity::Remark
                     : Severity::Warning}]
        .push_back(&it);
  for (const auto &[key, overflows] : byStatement) {
    const Stmt *statement = key.first;
    Finding finding = findingOf(*overflows.front(), "before it is widened to 64", context);
    finding.severity = key.second;
    for (const IndexOverflow *it : llvm::drop_begin(overflows))
      finding.notes.push_back({it->deed.expr->getBeginLoc(), "and likewise here"});
    if (statement) {
      CodeBuilder builder = context.newFixInPlace(*statement);
      for (const IndexOverflow *it : overflows)
        widen(*it->deed.expr, builder, context);
      finding.fix = builder.finish("widen the first factor", statement->getSourceRange());
    }
    context.report(std::move(finding));
  }
  if (context.option(NarrowIndices))
    for (const IndexOverflow &overflow : context.hazards.narrowIndicesIn(function))
      context.report(findingOf(overflow, "as an index of global memory", context));
}

} // namespace

extern const CheckInfo IndexOverflowCheck = {
    .name = "gpu-index-overflow",
    .category = Category::Correctness,
    .summary = "a product for an address that overflows before it is widened",
    .run = run,
    .options = Options};

} // namespace clang::gputidy
