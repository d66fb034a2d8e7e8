#include "../fixes/Pragmas.h"
#include "../support/Reasons.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/ForgottenCounter.h"
#include "gpu-tidy/patterns/LaunchedCounts.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

constexpr CountOption MaxUnrolledSize("MaxUnrolledSize", 128);

void checkLaunches(const Loop &loop, CheckContext &context) {
  auto count = launchedCountOf(loop, context.facts, context.threads.program);
  if (!count)
    return;
  std::vector<std::string> fixed;
  for (auto [symbol, value] : count->constants)
    fixed.push_back(context.facts.symbols.print(Polynomial::of(symbol)) + " = " + toString(value));
  std::string variant = "trip count of " + toString(count->trips);
  context.report({.range = loop.stmt->getBeginLoc(),
                  .message = "loop has a constant " + variant +
                             ", as every launch in this file has " + llvm::join(fixed, " and ") +
                             "; the compiler cannot know that",
                  .variant = variant});
}

/// Code for any size has loops that are empty for the smallest.
bool isSizedByTemplate(const Loop &loop, FunctionFacts &facts) {
  return facts.function.getTemplateSpecializationKind() != TSK_Undeclared && loop.condition &&
         llvm::any_of(facts.tree.nodesIn(*loop.condition), [&](const Stmt *node) {
           const VarDecl *variable =
               isa<DeclRefExpr>(node) ? variableOf(*cast<Expr>(node)) : nullptr;
           return isa<SubstNonTypeTemplateParmExpr>(node) ||
                  (variable && variable->getType().isConstQualified());
         });
}

void checkLoop(const Loop &loop, CheckContext &context) {
  const TripCount &trips = context.facts.tripsOf(loop);
  Finding finding{.range = loop.stmt->getBeginLoc(), .severity = Severity::Warning};
  const VarDecl *forgotten =
      trips.bound || trips.counter ? nullptr : forgottenCounterOf(loop, context.facts);
  if (forgotten || trips.endless) {
    finding.message = "the counter can never reach its bound: '" +
                      (forgotten ? forgotten : trips.counter->variable)->getNameAsString() + "' " +
                      (forgotten ? "never changes" : describe(*trips.endless));
    finding.variant = "no end";
    return context.report(std::move(finding));
  }
  if (!trips.exact)
    return checkLaunches(loop, context);
  if (requestsOf(loop, context.facts.context).unrollHint && *trips.exact != 0)
    return;
  finding.variant = "trip count of " + toString(*trips.exact);
  finding.message = "loop has a constant " + finding.variant;
  if (*trips.exact == 0) {
    finding.message += ", so its body never runs";
    finding.needsAllInstances = true;
    if (isSizedByTemplate(loop, context.facts))
      finding.severity = Severity::Remark;
  } else {
    finding.severity = Severity::Remark;
    finding.fix = unrollPragmaFix(loop, context.option(MaxUnrolledSize), context);
  }
  if (trips.assumesNoWrap)
    finding.message += ", if its unsigned arithmetic is assumed not to wrap";
  context.report(std::move(finding));
}

void run(CheckContext &context) {
  for (const Loop &loop : context.facts.loops.all())
    checkLoop(loop, context);
}

constexpr OptionInfo Options[] = {MaxUnrolledSize};

} // namespace

extern const CheckInfo ConstantTripCount = {
    .name = "gpu-constant-trip-count",
    .category = Category::Performance,
    .summary = "a loop whose count is a constant, is zero, or is never reached",
    .run = run,
    .options = Options};

} // namespace clang::gputidy
