#include "gpu-tidy/analysis/values/Conditions.h"

namespace clang::gputidy {

using Kind = Comparison::Kind;

/// The nearest facts are the useful ones, and a limit keeps long functions linear.
constexpr Limit Facts{12, "conditions known at one place"};
constexpr Limit BlocksClimbed{200, "blocks searched for conditions"};

Conditions::Conditions(Values &values, const FlowGraph &flow, const CFGBlock &block)
    : symbols(values.symbols()) {
  const CFGBlock *inner = &block;
  for (unsigned climbed = 0;
       inner && !BlocksClimbed.isPassedBy(climbed + 1) && !Facts.isPassedBy(known.size() + 1);
       inner = flow.immediateDominator(*inner), ++climbed)
    if (inner->pred_size() == 1 && *inner->pred_begin())
      assumeEdge(values, **inner->pred_begin(), *inner);
}

void Conditions::assumeEdge(Values &values, const CFGBlock &from, const CFGBlock &to) {
  if (from.succ_size() != 2 || llvm::count(from.succs(), &to) != 1 || !from.getLastCondition() ||
      isa_and_nonnull<SwitchStmt>(from.getTerminatorStmt()))
    return;
  if (auto test = values.comparisonOf(*from.getLastCondition()))
    assume(*from.succ_begin() == &to ? *test : test->negated());
}

void Conditions::assume(const Comparison &fact) {
  if (!fact.slack.isKnown() || fact.slack.constant())
    return;
  known.push_back(fact);
  if (fact.kind == Kind::NotZero && symbols.rangeOf(fact.slack).lowest >= 0)
    known.push_back({Kind::NotNegative, fact.slack - 1});
}

bool Conditions::provesNotNegative(const Polynomial &value, unsigned steps) const {
  if (symbols.rangeOf(value).lowest >= 0)
    return true;
  for (const Comparison &fact : known) {
    if (steps == 0 || fact.kind == Kind::NotZero)
      continue;
    // Subtract the multiple of the fact that cancels one term, and look at what is left.
    for (const Polynomial::Term &mine : value.terms())
      for (const Polynomial::Term &its : fact.slack.terms()) {
        if (mine.factors.empty() || mine.factors != its.factors ||
            mine.coefficient % its.coefficient != 0)
          continue;
        Integer multiple = mine.coefficient / its.coefficient;
        if ((multiple > 0 || fact.kind == Kind::Zero) &&
            provesNotNegative(value - fact.slack * multiple, steps - 1))
          return true;
      }
  }
  return false;
}

bool Conditions::proves(const Comparison &claim) const {
  const Polynomial &slack = claim.slack;
  if (claim.kind == Kind::NotNegative)
    return provesNotNegative(slack);
  if (claim.kind == Kind::Zero)
    return provesNotNegative(slack) && provesNotNegative(slack * -1);
  return provesNotNegative(slack - 1) || provesNotNegative(slack * -1 - 1) ||
         llvm::any_of(known, [&](const Comparison &fact) {
           return fact.kind == Kind::NotZero && (fact.slack == slack || fact.slack == slack * -1);
         });
}

Polynomial Conditions::simplified(const Polynomial &value) const {
  if (known.empty())
    return value;
  return symbols.unwrap(value, [&](SymbolId id) {
    Polynomial operand = symbols[id].operands[0];
    Interval range = symbols[id].type->range();
    return provesNotNegative(operand - range.lowest) &&
           provesNotNegative(Polynomial(range.highest) - operand);
  });
}

} // namespace clang::gputidy
