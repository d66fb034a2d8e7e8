#include "../fixes/FloatArithmetic.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

constexpr double LeastWasteOfLoneTest = 0.07;

/// Each conversion and operation in double precision, where a division or a function is many.
double costOf(const Promotion &promotion, const SyntaxTree &tree) {
  constexpr double LongOperation = 8;
  double operations = 1 + static_cast<double>(promotion.floats.size() + promotion.integers.size());
  for (const Stmt *node : tree.nodesIn(*promotion.whole))
    if (const auto *binary = dyn_cast<BinaryOperator>(node);
        binary && binary->getRHS()->getType()->isSpecificBuiltinType(BuiltinType::Double) &&
        llvm::none_of(promotion.constants,
                      [&](const Expr *it) { return tree.contains(*it, *node); }))
      operations +=
          llvm::is_contained({BO_Div, BO_DivAssign}, binary->getOpcode()) ? LongOperation : 1;
  for (const CallExpr *call : promotion.calls)
    operations += intrinsicOf(*call) == Intrinsic::Math ? LongOperation : 1;
  return MemoryCost * operations;
}

void run(CheckContext &context) {
  const SourceManager &sources = context.facts.context.getSourceManager();
  llvm::DenseSet<SourceLocation> places;
  for (const Promotion &promotion : findPromotions(context.facts)) {
    // A macro may repeat its argument.
    if (!places.insert(sources.getExpansionLoc(promotion.whole->getBeginLoc())).second &&
        !context.source.spanOf(*promotion.whole))
      continue;
    std::string cause = "a literal in a macro is a double";
    if (promotion.constants.empty())
      cause = "'" + calleeName(*promotion.calls.front()).str() + "' returns a double";
    else if (context.source.spanOf(*promotion.constants.front()))
      cause = context.quote(*promotion.constants.front()) + " is a double";
    std::string where =
        context.source.spanOf(*promotion.whole) ? "in " + context.quote(*promotion.whole) : "there";
    Finding finding{.range = promotion.whole->getSourceRange(),
                    .severity = Severity::Warning,
                    .message = cause +
                               (promotion.floats.empty() ? ", so the arithmetic "
                                                         : ", so the float arithmetic ") +
                               where + " runs in double precision",
                    .fix = floatArithmeticFix(promotion, context),
                    .cost = costOf(promotion, context.facts.tree)};
    if (promotion.whole->getType()->isBooleanType() &&
        !context.facts.loops.around(*promotion.whole) &&
        context.wasteOf(finding) < LeastWasteOfLoneTest)
      finding.severity = Severity::Remark;
    context.report(std::move(finding));
  }
}

} // namespace

extern const CheckInfo DoublePromotion = {
    .name = "gpu-double-promotion",
    .category = Category::Performance,
    .summary = "float arithmetic that a double literal or call drags into double precision",
    .run = run};

} // namespace clang::gputidy
