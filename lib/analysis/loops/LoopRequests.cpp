#include "gpu-tidy/analysis/loops/LoopRequests.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

using Unroll = LoopRequests::Unroll;

LoopRequests requestsOf(const Loop &loop, const ASTContext &context) {
  LoopRequests requests;
  for (const LoopHintAttr *hint : loop.hints) {
    LoopHintAttr::LoopHintState state = hint->getState();
    if (hint->getOption() == LoopHintAttr::Distribute && state == LoopHintAttr::Enable)
      requests.distributeHint = hint;
    if (hint->getOption() != LoopHintAttr::Unroll && hint->getOption() != LoopHintAttr::UnrollCount)
      continue;
    requests.unrollHint = hint;
    auto count = hint->getValue() ? integerConstantOf(*hint->getValue(), context) : std::nullopt;
    if (state == LoopHintAttr::Disable || (count && *count <= 1)) {
      requests.unroll = Unroll::Forbidden;
    } else if (count) {
      requests.unroll = Unroll::Partial;
      requests.factor = count->getExtValue();
    } else if (state == LoopHintAttr::Full) {
      requests.unroll = Unroll::Full;
    } else if (state == LoopHintAttr::Enable &&
               hint->getSemanticSpelling() == LoopHintAttr::Pragma_unroll) {
      requests.unroll = Unroll::Bare;
    }
  }
  return requests;
}

/// Under `if (radius == 2)` the optimizer knows the radius.
static Polynomial withPinnedValues(Polynomial value, const Loop &loop, FunctionFacts &facts) {
  Conditions conditions = facts.inductions.conditionsBefore(loop);
  for (const Comparison &fact : conditions.facts())
    if (auto id = fact.slack.variablePart().symbol(); id && fact.kind == Comparison::Kind::Zero)
      value = facts.symbols.substitute(value, *id, -fact.slack.constantTerm());
  return value;
}

bool hasRunTimeCount(const Loop &loop, FunctionFacts &facts) {
  const TripCount &trips = facts.tripsOf(loop);
  auto isRunTime = [&](SymbolId id) {
    const Symbol &symbol = facts.symbols[id];
    const auto *parameter = dyn_cast_or_null<ParmVarDecl>(symbol.decl);
    return symbol.kind == Symbol::Kind::Thread ||
           (parameter && facts.objects.callers.passesRunTimeValue(*parameter));
  };
  // LLVM unrolls a loop of at most this many iterations without knowing their number.
  constexpr Integer MostTripsUnrolledByBound = 8;
  return !trips.exact && (!trips.bound || *trips.bound > MostTripsUnrolledByBound) &&
         !trips.limits.empty() && llvm::all_of(trips.limits, [&](const TripCount::Quotient &limit) {
           return facts.symbols.mentions(withPinnedValues(limit.distance, loop, facts),
                                         isRunTime) ||
                  facts.symbols.mentions(limit.step, isRunTime);
         });
}

bool hasTemplateCount(const Loop &loop, FunctionFacts &facts) {
  if (!facts.isFromTemplate())
    return false;
  const Induction *counter = facts.tripsOf(loop).counter;
  SmallVector<const Stmt *> pending = {loop.init, loop.condition, loop.increment};
  llvm::SmallPtrSet<const VarDecl *, 4> seen;
  if (!counter || !loop.init)
    return true;
  while (!pending.empty())
    if (const Stmt *part = pending.pop_back_val())
      for (const Stmt *node : facts.tree.nodesIn(*part)) {
        const auto *expr = dyn_cast<Expr>(node);
        if (expr && facts.hasTemplateValue(*expr))
          return true;
        const VarDecl *variable = expr ? variableOf(*expr) : nullptr;
        if (variable && variable != counter->variable && seen.insert(variable).second)
          for (const Access *write : facts.effects.writesTo(Origin::of(*variable)))
            pending.push_back(write->at);
      }
  return false;
}

} // namespace clang::gputidy
