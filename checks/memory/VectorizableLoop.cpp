#include "../fixes/WideLoop.h"
#include "../support/Wording.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"

namespace clang::gputidy {
namespace {

void checkLoop(const Loop &loop, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  if (!loop.children.empty() || facts.tripsOf(loop).divisor % 2 != 0)
    return;
  LoopRequests requests = requestsOf(loop, facts.context);
  Vectorization plan = vectorizationOf(loop, facts);
  // A loop that is unrolled anyway leaves neighbouring accesses, which the optimizer merges.
  bool isUnrolled = facts.tripsOf(loop).exact &&
                    (context.optimizer.unrollingOf(loop) == OptimizerModel::Unrolling::Certain ||
                     *facts.tripsOf(loop).exact <= plan.width);
  if (plan.whyNot || plan.width < 2 || isUnrolled ||
      requests.unroll == LoopRequests::Unroll::Forbidden)
    return;
  Finding finding{.range = loop.stmt->getBeginLoc(),
                  .variant = "width " + std::to_string(plan.width)};
  finding.message =
      "this loop steps through memory one element at a time, and could use vectors of " +
      finding.variant;
  if (const Hazard *blocker = OptimizerModel::blockerAmong(plan.hazards)) {
    finding.severity = Severity::Warning;
    finding.message += ": " + describe(*blocker->read, context) + " may alias " +
                       describe(*blocker->write, context);
  }
  finding.fix = wideLoopFix(loop, plan, context);
  context.report(std::move(finding));
}

void run(CheckContext &context) {
  for (const Loop &loop : context.facts.loops.all())
    checkLoop(loop, context);
}

} // namespace

extern const CheckInfo VectorizableLoop = {
    .name = "gpu-vectorizable-loop",
    .category = Category::Performance,
    .summary = "a contiguous loop that could load and store vectors",
    .run = run,
    .leastWaste = 0.02};

} // namespace clang::gputidy
