#include "EvenTests.h"

#include "gpu-tidy/program/LaunchConstants.h"

namespace clang::gputidy {
namespace {

bool isSettledByRanges(const Comparison &test, const Symbols &symbols) {
  Interval range = symbols.rangeOf(test.slack);
  return range.lowest > 0 || range.highest < 0 ||
         (range.lowest == 0 && test.kind == Comparison::Kind::NotNegative);
}

bool mentions(ThreadIndex::Kind kind, const Polynomial &value, const Symbols &symbols) {
  return symbols.mentions(value, [&](SymbolId id) {
    return symbols[id].kind == Symbol::Kind::Thread && symbols[id].index.kind == kind;
  });
}

/// In a template that nothing instantiates, an argument may be the block's size.
bool mayBeAboutBlockSize(const Polynomial &slack, const Symbols &symbols) {
  return symbols.mentionsTemplateParameter(slack) &&
         !mentions(ThreadIndex::Kind::Block, slack, symbols) &&
         !symbols.mentions(slack,
                           [&](SymbolId id) { return symbols[id].kind == Symbol::Kind::Stored; });
}

/// A test's slack, less the terms that all threads share. Those add up to a multiple of `unit`,
/// whatever their values, and so do the steps of the counters.
struct OwnSlack {
  Polynomial value;
  Integer unit = 0;

  void dropSharedTerms(llvm::function_ref<bool(const Polynomial &)> partsThreads) {
    Polynomial own = value.constantTerm();
    for (const Polynomial::Term &term : value.terms()) {
      Polynomial product = term.coefficient;
      for (SymbolId id : term.factors)
        product = product * Polynomial::of(id);
      if (partsThreads(product))
        own += product;
      else if (!term.factors.empty())
        unit = greatestCommonDivisor(unit, term.coefficient);
    }
    value = own;
  }
};

/// An unsigned difference wraps for quite ordinary values, as `threadIdx.x - 1` does.
bool seldomWraps(const Symbol &wrapped) {
  return wrapped.type->width >= 32 &&
         (wrapped.type->isSigned ||
          llvm::all_of(wrapped.operands[0].terms(),
                       [](const Polynomial::Term &it) { return it.coefficient > 0; }));
}

/// Goes back to the first iterations. Nothing if the threads move by different steps.
std::optional<OwnSlack> ownSlackOf(const Expr &condition, const Comparison &test,
                                   FunctionFacts &facts, SampleWave &block,
                                   Uniformity &uniformity) {
  auto partsThreads = [&](const Polynomial &it) {
    return block.resolved(uniformity.of(it)).has(Variation::Axes);
  };
  // Any other test may be there to catch the wrapping, as `a + b < a` is.
  const Loop *counted = facts.loops.around(condition);
  bool isLoopTest = counted && counted->condition == &condition;
  auto meant = [&](const Polynomial &it) {
    return facts.symbols.unwrap(
        it, [&](SymbolId id) { return isLoopTest && seldomWraps(facts.symbols[id]); });
  };
  OwnSlack slack{meant(test.slack)};
  if (!slack.value.isKnown())
    return std::nullopt;
  slack.dropSharedTerms(partsThreads);
  for (const Loop *loop = counted; loop; loop = loop->parent) {
    for (const Induction &counter : facts.inductions.of(*loop)) {
      Polynomial step =
          meant(facts.symbols.substitute(slack.value, counter.symbol, counter.next)) - slack.value;
      if (!step.isKnown() || partsThreads(step))
        return std::nullopt;
      LaneValues launched = block.valuesOf(step, condition);
      bool isFixed = launched.isUniform() && !facts.inductions.varies(step, *loop);
      slack.unit =
          greatestCommonDivisor(slack.unit, (isFixed ? launched[0] : step).commonDivisor());
    }
    slack.value = meant(facts.inductions.atStart(slack.value, *loop));
    slack.dropSharedTerms(partsThreads);
    if (facts.inductions.varies(slack.value, *loop))
      return std::nullopt;
  }
  return slack;
}

/// No multiple of `unit` lies between the values of two threads.
bool haveSameMultipleBelow(const LaneValues &slacks, Integer unit) {
  auto multipleBelow = [&](const Polynomial &it) { return it - modulo(it.constantTerm(), unit); };
  return llvm::all_of(slacks.values, [&](const Polynomial &it) {
    return multipleBelow(it) == multipleBelow(slacks[0]);
  });
}

/// As in `for (i = id; i < n + id; i += step)`, where `id`, `n` and `step` may come from anywhere.
bool isAlikeForAnySharedValues(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                               SampleWave &block, Uniformity &uniformity) {
  auto slack = ownSlackOf(condition, test, facts, block, uniformity);
  if (!slack || slack->value.constant())
    return slack.has_value();
  LaneValues own = block.valuesOf(slack->value, condition);
  return own.isKnown() && slack->unit != 0 && test.kind == Comparison::Kind::NotNegative &&
         own[0].constant() && haveSameMultipleBelow(own, slack->unit);
}

bool isAlikeInEachIteration(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                            SampleWave &block) {
  // All that is not known of the test's slack, in any iteration, is a multiple of this.
  Integer unit = 0;
  Polynomial slack = test.slack;
  for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent) {
    LaneValues step = block.valuesOf(facts.inductions.strideOf(slack, *loop), condition);
    if (!step.isUniform())
      return facts.tripsOf(*loop).exact && loop->condition == &condition;
    unit = greatestCommonDivisor(unit, step[0].commonDivisor());
    slack = facts.inductions.atStart(slack, *loop);
  }
  LaneValues first = block.valuesOf(slack, condition);
  if (!first.isKnown() || first.isUniform())
    return first.isKnown();
  unit = greatestCommonDivisor(unit, first[0].variablePart().commonDivisor());
  // A larger block than the assumed one may part the threads.
  bool followsSize = mentions(ThreadIndex::Kind::BlockSize, slack, facts.symbols);
  if (unit == 0)
    return (followsSize || block.shape.source != BlockShape::Source::Assumed) &&
           block.truthOf(condition).isUniform();
  return test.kind == Comparison::Kind::NotNegative && haveSameMultipleBelow(first, unit);
}

/// All threads of a block as launched start alike, and each counter moves alike.
bool staysUniform(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                  SampleWave &block) {
  if (block.shape.source != BlockShape::Source::Launch ||
      !block.valuesOf(test.slack, condition).isUniform())
    return false;
  for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent)
    for (const Induction &it : facts.inductions.of(*loop))
      if (facts.inductions.dependsOn(test.slack, it) &&
          (!block.valuesOf(it.step, condition).isUniform() ||
           !block.valuesOf(it.start, condition).isUniform()))
        return false;
  return true;
}

/// With `32 * n` for an `n` that every launch makes a multiple of 32.
Comparison inLaunchedUnits(Comparison test, FunctionFacts &facts, Program &program) {
  test.slack = facts.symbols.substitute(test.slack, [&](SymbolId id) -> std::optional<Polynomial> {
    const ParmVarDecl *parameter = parameterOf(facts.symbols[id], facts.symbols);
    if (!parameter || valueAtEveryLaunch(*parameter, program))
      return std::nullopt;
    return Polynomial::of(id) * divisorAtEveryLaunch(*parameter, program);
  });
  return test;
}

/// It tests `threadIdx.x`, give or take whole blocks, against what the launches make whole blocks.
bool testsBlockExtent(const Expr &condition, const Comparison &test, FunctionFacts &facts,
                      Program &program) {
  if (test.kind != Comparison::Kind::NotNegative)
    return false;
  return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
    Polynomial thread = facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::Thread, axis});
    Polynomial extent = facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::BlockSize, axis});
    auto withoutBlocks = [&](const Polynomial &it) {
      Polynomial meant = facts.symbols.unwrapWide(it).asMeant();
      return facts.symbols.substitute(meant, [&](SymbolId id) {
        return Polynomial::of(id) == extent ? std::optional(Polynomial()) : std::nullopt;
      });
    };
    Polynomial slack = facts.symbols.unwrapWide(test.slack).asMeant();
    for (const Loop *loop = facts.loops.around(condition); loop; loop = loop->parent) {
      if (withoutBlocks(facts.inductions.strideOf(slack, *loop)).constant() != 0)
        return false;
      slack = facts.inductions.atStart(slack, *loop);
    }
    slack = withoutBlocks(slack);
    return slack.isKnown() &&
           llvm::any_of(std::array{slack + thread + 1, thread - slack},
                        [&](const Polynomial &bound) {
                          return fillsBlocksAtEveryLaunch(bound, facts.symbols, facts.function,
                                                          axis, program);
                        });
  });
}

} // namespace

bool isAlikeAfterAll(const Expr &condition, FunctionFacts &facts, SampleWave &block,
                     Threads &threads) {
  Program &program = threads.program;
  // In a template that nothing instantiates, the arguments may well even out the counts.
  if (const Loop *loop = facts.loops.around(condition);
      loop && loop->condition == &condition && condition.isInstantiationDependent())
    return true;
  auto test = facts.values.comparisonOf(condition);
  return test &&
         (isSettledByRanges(*test, facts.symbols) ||
          mayBeAboutBlockSize(test->slack, facts.symbols) ||
          isAlikeInEachIteration(condition, inLaunchedUnits(*test, facts, program), facts, block) ||
          isAlikeForAnySharedValues(condition, *test, facts, block,
                                    threads.uniformities.of(facts)) ||
          staysUniform(condition, *test, facts, block) ||
          testsBlockExtent(condition, *test, facts, program) ||
          isSettledByGrid(*test, facts.symbols, facts.function, program));
}

bool partsBlocks(const Expr &condition, FunctionFacts &facts) {
  auto test = facts.values.comparisonOf(condition);
  return test && mentions(ThreadIndex::Kind::Block, test->slack, facts.symbols) &&
         !isSettledByRanges(*test, facts.symbols) &&
         !mentions(ThreadIndex::Kind::GridSize, test->slack, facts.symbols);
}

} // namespace clang::gputidy
