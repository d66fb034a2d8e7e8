#include "HoistedValue.h"

#include "../support/Wording.h"
#include "Hoisting.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/values/ValueUse.h"

namespace clang::gputidy {

static void hoist(const InvariantValue &invariant, const Loop &loop, Invariance &invariance,
                  Hoisting &hoisting, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Expr &value = *invariant.value;
  hoisting.move(*invariant.motionOutOf(loop, invariance));
  if (invariant.definition)
    return;
  SmallVector<const Expr *> places = {&value};
  for (const Expr *repeat : invariant.repeats)
    if (facts.tree.contains(loop.repeated, *repeat) && invariance.motionOf(*repeat, loop) &&
        isOnlyValueUsed(*repeat, facts) &&
        context.source.spanOf(facts.tree.withParentheses(*repeat)))
      places.push_back(repeat);
  // The place that is surest to run needs the fewest guards.
  const Expr *surest = *std::ranges::min_element(places, {}, [&](const Expr *it) {
    auto preconditions = preconditionsOf(*it, loop, facts);
    return preconditions ? preconditions->size() : SIZE_MAX;
  });
  Code name = hoisting.declare(wordsFor(value), value, *surest);
  if (!hoisting.isSetAt(value))
    hoisting.builder.giveUp();
  for (const Expr *place : places)
    if (hoisting.isSetAt(*place))
      hoisting.replace(*place, name);
}

std::optional<Fix> hoistedValuesFix(ArrayRef<InvariantValue> group, const Loop &loop,
                                    Invariance &invariance, CheckContext &context) {
  Hoisting hoisting(loop, context);
  for (const InvariantValue &invariant : group)
    hoist(invariant, loop, invariance, hoisting, context);
  const Expr &value = *group.front().value;
  return hoisting.finish(
      (firstLoadIn(value, context.facts) ? "load it once, before " : "compute it once, before ") +
      describe(loop, value, context));
}

std::optional<Fix> hoistedAddressFix(const StillAddress &still, Invariance &invariance,
                                     CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Loop &loop = *still.loop;
  const IndexSite &site = still.site;
  const Expr &address = addressIn(site);
  Hoisting hoisting(loop, context);
  hoisting.move(still.motion);
  Code name = hoisting.declare(subjectOf(*site.base) + (&address == site.expr ? "_at" : "_offset"),
                               address, address);
  hoisting.replace(address, name);
  for (const Access &other : facts.effects.accessesIn(*loop.body))
    if (auto same = indexSiteOf(other, facts); same && same->expr != site.expr)
      if (const Expr &repeat = addressIn(*same);
          isSameExpression(repeat, address, facts.context) && invariance.motionOf(repeat, loop) &&
          hoisting.isSetAt(repeat) && context.source.spanOf(facts.tree.withParentheses(repeat)))
        hoisting.replace(repeat, name);
  return hoisting.finish("compute it once, before the loop");
}

} // namespace clang::gputidy
