#include "../fixes/FloatArithmetic.h"
#include "gpu-tidy/patterns/Divisions.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::gputidy {
namespace {

/// For the promotions of one loop together, and for those outside loops.
constexpr double LeastWaste = 0.07;
/// For a warning beside that of the heaviest.
constexpr double LeastWasteAlone = 0.2;
/// For a test or an index outside loops, where less precision moves a boundary and saves little.
constexpr double LeastWasteOfLoneDecision = 0.3;
constexpr size_t MostNotes = 4;

bool isDoubleOperation(const Stmt &node, const Promotion &promotion, const SyntaxTree &tree) {
  const auto *binary = dyn_cast<BinaryOperator>(&node);
  return binary && binary->getRHS()->getType()->isSpecificBuiltinType(BuiltinType::Double) &&
         llvm::none_of(promotion.constants,
                       [&](const Expr *it) { return tree.contains(*it, node); });
}

/// Each conversion and operation in double precision, where a division or a function is many.
double costOf(const Promotion &promotion, const SyntaxTree &tree) {
  constexpr double LongOperation = 8;
  double operations = 1 + static_cast<double>(promotion.floats.size() + promotion.integers.size());
  for (const Stmt *node : tree.nodesIn(*promotion.whole))
    if (isDoubleOperation(*node, promotion, tree))
      operations +=
          llvm::is_contained({BO_Div, BO_DivAssign}, cast<BinaryOperator>(node)->getOpcode())
              ? LongOperation
              : 1;
  for (const CallExpr *call : promotion.calls)
    operations += intrinsicOf(*call) == Intrinsic::Math ? LongOperation : 1;
  return MemoryCost * operations;
}

/// It only compares, or takes a magnitude or a sign, as in `fabs(x) < 1e-7`.
bool doesNoArithmetic(const Promotion &promotion, const SyntaxTree &tree) {
  return llvm::none_of(promotion.calls,
                       [](const CallExpr *it) { return intrinsicOf(*it) == Intrinsic::Math; }) &&
         llvm::none_of(tree.nodesIn(*promotion.whole), [&](const Stmt *it) {
           return isDoubleOperation(*it, promotion, tree) &&
                  !cast<BinaryOperator>(it)->isComparisonOp();
         });
}

Finding findingFor(const Promotion &promotion, CheckContext &context) {
  std::string cause = "a literal in a macro is a double";
  if (promotion.constants.empty())
    cause = "'" + calleeName(*promotion.calls.front()).str() + "' returns a double";
  else if (context.source.spanOf(*promotion.constants.front()))
    cause = context.quote(*promotion.constants.front()) + " is a double";
  std::string where =
      context.source.spanOf(*promotion.whole) ? "in " + context.quote(*promotion.whole) : "there";
  return {.range = promotion.whole->getSourceRange(),
          .severity = Severity::Warning,
          .message =
              cause +
              (promotion.floats.empty() ? ", so the arithmetic " : ", so the float arithmetic ") +
              where + " runs in double precision",
          .fix = floatArithmeticFix(promotion, context),
          .cost = costOf(promotion, context.facts.tree)};
}

/// What is too small alone is a remark, but for the heaviest of many that add up.
void weighTogether(MutableArrayRef<Finding> findings, CheckContext &context) {
  auto wastes =
      llvm::map_to_vector(findings, [&](const Finding &it) { return context.wasteOf(it); });
  Finding &heaviest = findings[llvm::max_element(wastes) - wastes.begin()];
  for (auto [finding, waste] : llvm::zip(findings, wastes))
    if (&finding != &heaviest && waste < LeastWasteAlone) {
      finding.severity = Severity::Remark;
      heaviest.alsoAt.emplace_back(finding.range.getBegin(), finding.cost);
    }
  if (context.wasteOf(heaviest) < LeastWaste)
    heaviest.severity = Severity::Remark;
  else
    for (auto [place, cost] : ArrayRef(heaviest.alsoAt).take_front(MostNotes))
      heaviest.notes.push_back({place, "so does this"});
}

void run(CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const SourceManager &sources = facts.context.getSourceManager();
  llvm::DenseSet<SourceLocation> places;
  llvm::MapVector<const Loop *, std::vector<Finding>> byLoop;
  for (const Promotion &promotion : findPromotions(facts)) {
    const Expr &whole = *promotion.whole;
    // A macro may repeat its argument.
    if (!places.insert(sources.getExpansionLoc(whole.getBeginLoc())).second &&
        !context.source.spanOf(whole))
      continue;
    Finding finding = findingFor(promotion, context);
    bool isLoneDecision = isCutToInteger(whole, facts.tree) &&
                          !mayRepeat(whole, facts, context.threads.program) &&
                          context.wasteOf(finding) < LeastWasteOfLoneDecision;
    // A helper that small is all waste until its callers show what surrounds it.
    bool isLoneTest = !isKernel(facts.function) && !facts.loops.around(whole) &&
                      doesNoArithmetic(promotion, facts.tree);
    if (isLoneDecision || isLoneTest) {
      finding.severity = Severity::Remark;
      context.report(std::move(finding));
    } else {
      byLoop[facts.loops.around(whole)].push_back(std::move(finding));
    }
  }
  for (auto &[loop, findings] : byLoop) {
    weighTogether(findings, context);
    for (Finding &finding : findings)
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
