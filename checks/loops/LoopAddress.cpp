#include "../fixes/HoistedValue.h"
#include "../fixes/RunningAddress.h"
#include "gpu-tidy/patterns/AddressCost.h"

namespace clang::gputidy {
namespace {

StringRef describe(Rebuilt reason) {
  switch (reason) {
  case Rebuilt::MayWrap:
    return "the index is unsigned, narrow or shifted, and may wrap";
  case Rebuilt::LongSum:
    return "the optimizer regroups this long 32-bit sum, and then cannot rule out an overflow";
  case Rebuilt::UnderCondition:
    return "under a condition, the optimizer cannot rule out that the 32-bit index overflows";
  }
}

void report(const AddressWalk &walk, Invariance &invariance, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Expr &first = *walk.sites.front().expr;
  std::string step = facts.symbols.print(walk.step);
  Finding finding{.range = first.getSourceRange(),
                  .message = context.quote(first) + " moves by " + step +
                             (step == "1" ? " element" : " elements") + " per iteration",
                  .cost = 3};
  if (context.optimizer.unrollingOf(*walk.loop) != OptimizerModel::Unrolling::OnceCounted)
    finding.fix = runningAddressFix(walk, invariance, context);
  // nvcc's own code gets longer as often as shorter, so only `--measure` can tell there.
  bool isAmd = context.threads.target.vendor == Dialect::Hip;
  auto why = isAmd ? whyRebuilt(walk, facts, context.optimizer) : std::nullopt;
  if (why && gainsByRunning(walk, facts, context.optimizer) &&
      context.threads.waves.firstIn(facts).lanesAt(first).count() > 1) {
    finding.severity = Severity::Warning;
    finding.message += ", but its address is worked out anew each time: " + describe(*why).str();
  }
  if (finding.fix && (!isAmd || mayBeUnrolled(*walk.loop, facts, context.optimizer) ||
                      (!why && isIdiomatic(walk, facts)) ||
                      mayLoseByRunning(*walk.loop, why.has_value(), facts, context.optimizer)))
    finding.fix->readsWell = false;
  context.report(std::move(finding));
}

void run(CheckContext &context) {
  Invariance invariance(context.facts);
  LoopAddresses found = findLoopAddresses(context.facts, invariance, context.optimizer);
  for (const StillAddress &still : found.still)
    context.report({.range = still.site.expr->getSourceRange(),
                    .message = "the address of " + context.quote(*still.site.expr) +
                               " is the same on every iteration",
                    .fix = hoistedAddressFix(still, invariance, context)});
  for (const AddressWalk &walk : found.walks)
    report(walk, invariance, context);
}

} // namespace

extern const CheckInfo LoopAddress = {.name = "gpu-loop-address",
                                      .category = Category::Performance,
                                      .summary = "an index that could be a running offset",
                                      .run = run};

} // namespace clang::gputidy
