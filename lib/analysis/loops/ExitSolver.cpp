#include "ExitSolver.h"

#include <set>

namespace clang::gputidy {
namespace {

using Kind = Comparison::Kind;
using Reason = Endless::Reason;

/// Enough to go once round a 16-bit counter; wider ones get the smaller limit.
constexpr Limit NarrowRun{(1 << 16) + 1, "steps of a narrow counter that are tried"};
constexpr Limit WideRun{300, "steps of a counter that are tried"};
/// A larger bound only restates the width of a type.
constexpr Integer LargestUsefulBound = Integer(1) << 20;

Passes endless(Reason reason, Integer value = 0) { return {.endless = Endless{reason, value}}; }

class ExitSolver {
public:
  ExitSolver(const Comparison &test, const Loop &loop, Inductions &inductions, Symbols &symbols)
      : test(test), loop(loop), inductions(inductions), symbols(symbols) {
    for (const Induction &induction : inductions.of(loop))
      if (inductions.dependsOn(test.slack, induction))
        counters.push_back(&induction);
  }

  Passes solve() {
    Passes passes = solveUnnamed();
    passes.counter = counters.empty() ? nullptr : counters.front();
    return passes;
  }

private:
  Passes solveUnnamed() {
    if (auto first = inductions.atStart(test.slack, loop).constant();
        first && !test.holdsFor(*first))
      return {.exact = 0};
    if (counters.empty())
      return {};
    Interval range = symbols.rangeOf(test.slack);
    bool alwaysHolds = test.kind == Kind::NotNegative
                           ? range.lowest >= 0
                           : test.kind == Kind::NotZero && (range.lowest > 0 || range.highest < 0);
    if (alwaysHolds)
      return endless(Reason::EveryValuePasses);
    Passes linear = solveLinear();
    if (linear.exact || linear.endless)
      return linear;
    return simulate().value_or(linear);
  }

  bool isVarying(SymbolId id) const { return inductions.varies(Polynomial::of(id), loop); }

  Polynomial afterSteps(const Polynomial &value, Integer steps) {
    Polynomial plain = symbols.unwrap(value, [&](SymbolId id) { return isVarying(id); });
    return inductions.atStart(plain, loop) + inductions.strideOf(value, loop) * steps;
  }

  enum class Wrap : std::uint8_t { Never, IfHuge, Surely };

  Wrap wrapOf(const Polynomial &operand, IntegerType type) {
    Interval range = symbols.rangeOf(operand);
    if (type.range().contains(range))
      return Wrap::Never;
    bool onlyThreadIndices = !symbols.mentions(
        operand, [&](SymbolId id) { return symbols[id].kind != Symbol::Kind::Thread; });
    bool isSure = type.width < 32 || operand.constant() ||
                  (onlyThreadIndices && range.lowest < type.range().lowest);
    return isSure ? Wrap::Surely : Wrap::IfHuge;
  }

  /// Whether the value's arithmetic wraps in iterations 0 to `last`. It is linear, so ends suffice.
  Wrap wrapsUpTo(const Polynomial &value, Integer last, bool withInvariants) {
    Wrap worst = Wrap::Never;
    symbols.mentions(value, [&](SymbolId id) {
      if (symbols[id].kind == Symbol::Kind::Wrapped && (withInvariants || isVarying(id)))
        for (Integer steps : {Integer(0), last})
          worst = std::max(worst,
                           wrapOf(afterSteps(symbols[id].operands[0], steps), *symbols[id].type));
      return false;
    });
    return worst;
  }

  Passes checked(Integer count, bool unwrapped) {
    Wrap wrap = wrapsUpTo(test.slack, count, unwrapped);
    for (const Induction *counter : counters) {
      if (unwrapped)
        wrap = std::max(wrap, wrapsUpTo(counter->start, 0, true));
      if (counter->mayWrap && count > 0)
        wrap = std::max(wrap, wrapsUpTo(counter->next, count - 1, false));
      auto last = (counter->start + counter->step * count).constant();
      auto type = symbols[counter->symbol].type;
      if (!counter->mayWrap && last && type && !type->range().contains({*last, *last}))
        return endless(Reason::Overflows);
    }
    if (wrap == Wrap::Surely)
      return {};
    return {.exact = count, .assumesNoWrap = unwrapped || wrap == Wrap::IfHuge};
  }

  bool anyMayWrap() const {
    return llvm::any_of(counters, [](const Induction *counter) { return counter->mayWrap; });
  }

  bool testMayWrap() const {
    return symbols.mentions(test.slack, [&](SymbolId id) {
      return symbols[id].kind == Symbol::Kind::Wrapped && isVarying(id);
    });
  }

  Passes inSymbols(const Polynomial &distance, const Polynomial &step) {
    bool hasNarrowCounter = llvm::any_of(counters, [&](const Induction *counter) {
      return counter->mayWrap && symbols[counter->symbol].type->width < 32;
    });
    if (hasNarrowCounter)
      return {};
    return {.symbolic = {{distance, step}}, .assumesNoWrap = anyMayWrap() || testMayWrap()};
  }

  Passes solveLinear() {
    Polynomial stride = inductions.strideOf(test.slack, loop);
    if (!stride.isKnown() || stride == 0 || test.kind == Kind::Zero)
      return {};
    Polynomial first = afterSteps(test.slack, 0);
    bool unwrapped = false;
    if (Unwrapped plain = symbols.unwrapWide(first); plain.asMeant().constant())
      first = plain.assuming(unwrapped);
    if (test.kind == Kind::NotZero)
      return solveInequality(first, stride, unwrapped);

    auto step = (stride * -1).constant();
    if (!step)
      return solveSymbolicStep(first + 1, stride * -1);
    Interval distance = symbols.rangeOf(first + 1);
    if (*step < 0) {
      if (distance.lowest > 0 && !unwrapped && !anyMayWrap() && !testMayWrap())
        return endless(Reason::MovesAway);
      return {};
    }
    Integer least = std::max<Integer>(0, divideRoundingUp(distance.lowest, *step));
    Integer most = std::max<Integer>(0, divideRoundingUp(distance.highest, *step));
    if (least == most)
      return checked(most, unwrapped);
    Passes passes = inSymbols(first + 1, *step);
    if (passes.symbolic && most <= LargestUsefulBound)
      passes.bound = most;
    return passes;
  }

  /// `for (i = 0; i < 4 * blockDim.x; i += blockDim.x)`
  Passes solveSymbolicStep(const Polynomial &distance, const Polynomial &step) {
    Interval range = symbols.rangeOf(step);
    if (range.lowest > 0 && !distance.terms().empty()) {
      Integer count = distance.terms().back().coefficient / step.terms().back().coefficient;
      if (count > 0 && distance == step * count)
        return checked(count, false);
    }
    return range.highest > 0 ? inSymbols(distance, step) : Passes{};
  }

  Passes solveInequality(const Polynomial &first, const Polynomial &stride, bool unwrapped) {
    auto step = stride.constant();
    if (!step)
      return {};
    Polynomial distance = *step > 0 ? first * -1 : first;
    Integer size = magnitude(*step);
    auto known = distance.constant();
    if (!known)
      return distance.dividedBy(size).isKnown() ? inSymbols(distance, size) : Passes{};
    if (*known >= 0 && *known % size == 0)
      return checked(*known / size, unwrapped);
    // Wrapping changes a value by a power of two, which cannot mend a miss in the low bits.
    if (*known % greatestCommonDivisor(size, 256) != 0 && !unwrapped)
      return endless(Reason::StepsOver);
    if (anyMayWrap() || testMayWrap() || unwrapped)
      return {};
    return endless(*known < 0 ? Reason::MovesAway : Reason::StepsOver);
  }

  /// Steps a counter that starts at a constant: for shifts, products and narrow types.
  std::optional<Passes> simulate() {
    if (counters.size() != 1)
      return std::nullopt;
    const Induction &counter = *counters.front();
    auto type = symbols[counter.symbol].type;
    auto value = counter.start.constant();
    std::set<Integer> seen;
    for (unsigned count = 0;
         type && value && !(type->width <= 16 ? NarrowRun : WideRun).isPassedBy(count + 1);
         ++count) {
      auto slack = symbols.substitute(test.slack, counter.symbol, *value).constant();
      auto next = symbols.substitute(counter.next, counter.symbol, *value).constant();
      if (!slack || !type->range().contains({*value, *value}))
        break;
      if (!test.holdsFor(*slack))
        return Passes{.exact = count};
      if (next == value)
        return endless(Reason::StandsStill, *value);
      if (!seen.insert(*value).second)
        return endless(Reason::WrapsAround);
      value = next;
    }
    return std::nullopt;
  }

  const Comparison &test;
  const Loop &loop;
  Inductions &inductions;
  Symbols &symbols;
  SmallVector<const Induction *, 1> counters;
};

} // namespace

Passes countPasses(const Comparison &test, const Loop &loop, Inductions &inductions,
                   Symbols &symbols) {
  return ExitSolver(test, loop, inductions, symbols).solve();
}

} // namespace clang::gputidy
