#include "gpu-tidy/analysis/loops/TripCount.h"

#include "ExitSolver.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {
namespace {

/// `i < min(a, b)` is the two tests `i < a` and `i < b`.
void addSplitTest(const Comparison &test, Symbols &symbols, SmallVectorImpl<Comparison> &tests) {
  for (SymbolId id : test.slack.symbols()) {
    auto sign = test.slack.coefficientOf(id).constant();
    if (test.kind != Comparison::Kind::NotNegative || !sign ||
        symbols[id].kind != (*sign > 0 ? Symbol::Kind::Minimum : Symbol::Kind::Maximum))
      continue;
    for (const Polynomial &operand : symbols[id].operands)
      addSplitTest({test.kind, test.slack + (operand - Polynomial::of(id)) * *sign}, symbols,
                   tests);
    return;
  }
  tests.push_back(test);
}

std::optional<Integer> standardRangeSize(const Loop &loop) {
  const auto *ranged = dyn_cast<CXXForRangeStmt>(loop.stmt);
  if (const auto *list =
          ranged ? dyn_cast<CXXStdInitializerListExpr>(&written(*ranged->getRangeInit())) : nullptr)
    return cast<ConstantArrayType>(list->getSubExpr()->getType()->getAsArrayTypeUnsafe())
        ->getZExtSize();
  const auto *array = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      ranged ? ranged->getRangeInit()->getType()->getAsCXXRecordDecl() : nullptr);
  if (!array || !array->isInStdNamespace() || identifierOf(array) != "array")
    return std::nullopt;
  return array->getTemplateArgs()[1].getAsIntegral().getExtValue();
}

Integer divisorOf(const Passes &passes, Symbols &symbols) {
  if (passes.exact)
    return *passes.exact;
  auto step = passes.symbolic ? passes.symbolic->step.constant() : std::nullopt;
  if (!step)
    return 1;
  const Polynomial &distance = passes.symbolic->distance;
  Polynomial plain = symbols.lowBitsOf(distance);
  // `i <= 4 * n - 2` with a step of 2 stops where `i < 4 * n` does.
  Integer divisor = (plain + modulo(-plain.constantTerm(), *step)).commonDivisor();
  if (!(plain == distance))
    divisor = greatestCommonDivisor(divisor, Integer(1) << 31);
  return divisor != 0 && divisor % *step == 0 ? divisor / *step : 1;
}

TripCount combine(ArrayRef<Passes> tests, const Loop &loop, Symbols &symbols) {
  TripCount trips;
  trips.divisor = 0;
  bool allExact = true;
  bool allSymbolic = true;
  bool allEndless = true;
  for (const Passes &passes : tests) {
    if (!trips.counter)
      trips.counter = passes.counter;
    if (passes.endless) {
      // Loops that end by `break` often step away from their bound.
      allEndless &= passes.endless->reason != Endless::Reason::MovesAway || loop.earlyExits.empty();
      continue;
    }
    allEndless = false;
    allExact &= passes.exact.has_value();
    allSymbolic &= passes.exact || passes.symbolic;
    if (auto limit = passes.exact ? passes.exact : passes.bound)
      trips.bound = std::min(*limit, trips.bound.value_or(*limit));
    trips.limits.push_back(
        passes.symbolic.value_or(TripCount::Quotient{passes.exact.value_or(0), 1}));
    trips.divisor = greatestCommonDivisor(trips.divisor, divisorOf(passes, symbols));
    trips.assumesNoWrap |= passes.assumesNoWrap;
  }
  if (allEndless && !tests.empty())
    trips.endless = tests.front().endless;
  if (trips.bound && (*trips.bound == 0 || (allExact && loop.earlyExits.empty())))
    trips.exact = trips.bound;
  if (!allSymbolic)
    trips.limits.clear();
  trips.isLeastOfLimits = !trips.limits.empty() && loop.earlyExits.empty() && loop.testsFirst();

  if (!loop.testsFirst() && trips.bound)
    ++*trips.bound;
  if (trips.exact)
    trips.exact = trips.bound;
  else if (!loop.earlyExits.empty())
    trips.whyNotExact = Inexact::EndsEarly;
  else if (!trips.limits.empty())
    trips.whyNotExact = Inexact::RunTimeBounds;
  else
    trips.whyNotExact = trips.counter ? Inexact::IrregularCounter : Inexact::NoCounter;
  trips.divisor = trips.exact.value_or(trips.isLeastOfLimits ? trips.divisor : 1);
  return trips;
}

} // namespace

TripCount countTrips(const Loop &loop, Inductions &inductions, Values &values) {
  if (loop.isIrregular)
    return {.whyNotExact = Inexact::JumpedInto};
  Symbols &symbols = values.symbols();
  if (auto size = standardRangeSize(loop)) {
    TripCount trips = combine(Passes{.exact = size}, loop, symbols);
    trips.surelyRuns = *size > 0;
    return trips;
  }

  SmallVector<Comparison, 2> tests;
  SmallVector<Passes, 2> solved;
  if (loop.condition)
    for (const Expr *operand : operandsOfChain(*loop.condition, BO_LAnd)) {
      if (auto test = values.comparisonOf(*operand))
        addSplitTest(*test, symbols, tests);
      else
        solved.emplace_back();
    }
  bool passesFirstTest = solved.empty();
  for (const Comparison &test : tests) {
    solved.push_back(countPasses(test, loop, inductions, symbols));
    Polynomial first = inductions.atStart(test.slack, loop);
    passesFirstTest =
        passesFirstTest &&
        (first.constant() ? test.holdsFor(*first.constant())
                          : inductions.conditionsBefore(loop).proves({test.kind, first}));
  }
  TripCount trips = combine(solved, loop, symbols);
  trips.surelyRuns = !loop.testsFirst() || passesFirstTest;
  return trips;
}

} // namespace clang::gputidy
