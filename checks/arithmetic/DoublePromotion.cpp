#include "../fixes/FloatArithmetic.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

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
    context.report({.range = promotion.whole->getSourceRange(),
                    .severity = Severity::Warning,
                    .message = cause +
                               (promotion.floats.empty() ? ", so the arithmetic "
                                                         : ", so the float arithmetic ") +
                               where + " runs in double precision",
                    .fix = floatArithmeticFix(promotion, context)});
  }
}

} // namespace

extern const CheckInfo DoublePromotion = {
    .name = "gpu-double-promotion",
    .category = Category::Performance,
    .summary = "float arithmetic that a double literal or call drags into double precision",
    .run = run};

} // namespace clang::gputidy
