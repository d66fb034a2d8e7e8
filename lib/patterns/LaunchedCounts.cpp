#include "gpu-tidy/patterns/LaunchedCounts.h"

#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/program/LaunchConstants.h"
#include "gpu-tidy/program/LaunchTerms.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

/// A longer loop gains nothing from a known count.
constexpr Integer MostTrips = 256;

static std::optional<Integer> launchedValueOf(const Symbol &symbol, FunctionFacts &facts,
                                              Program &program) {
  if (symbol.kind == Symbol::Kind::Thread && symbol.index.kind == ThreadIndex::Kind::BlockSize)
    return blockExtentAtEveryLaunch(facts.function, symbol.index.axis, program);
  const ParmVarDecl *parameter = parameterOf(symbol, facts.symbols);
  return parameter ? valueAtEveryLaunch(*parameter, program) : std::nullopt;
}

std::optional<LaunchedCount> launchedCountOf(const Loop &loop, FunctionFacts &facts,
                                             Program &program) {
  const Induction *counter = facts.tripsOf(loop).counter;
  auto test = loop.condition ? facts.values.comparisonOf(*loop.condition) : std::nullopt;
  if (!isKernel(facts.function) || !counter || !test || !loop.testsFirst() ||
      !loop.earlyExits.empty() || loop.isIrregular)
    return std::nullopt;
  LaunchedCount count;
  std::optional<Integer> value;
  auto constantOf = [&](const Polynomial &it) {
    return facts.symbols
        .substitute(it,
                    [&](SymbolId id) -> std::optional<Polynomial> {
                      if (id == counter->symbol)
                        return value;
                      auto fixed = launchedValueOf(facts.symbols[id], facts, program);
                      if (fixed)
                        count.constants[id] = *fixed;
                      return fixed;
                    })
        .constant();
  };
  for (value = constantOf(counter->start); value && count.trips <= MostTrips;
       value = constantOf(counter->next), ++count.trips) {
    auto slack = constantOf(test->slack);
    if (!slack || !test->holdsFor(*slack))
      return slack && count.trips > 0 && !count.constants.empty() ? std::optional(count)
                                                                  : std::nullopt;
  }
  return std::nullopt;
}

/// As in `k<<<blocksFor(n), 512>>>(n)`. Such a helper gives a thread to each element, up to a cap.
static bool asksHelperForGrid(const Launch &launch, const ParmVarDecl &count) {
  const Expr *grid = launch.gridArgument()->IgnoreUnlessSpelledInSource();
  const auto *call = dyn_cast<CallExpr>(grid->IgnoreParenCasts());
  if (!call || call->getNumArgs() == 0 || !call->getDirectCallee() ||
      isFromSystem(*call->getDirectCallee()))
    return false;
  auto rest = llvm::drop_begin(call->arguments());
  return llvm::all_of(rest, llvm::IsaPred<CXXDefaultArgExpr>) &&
         isSameExpression(*call->getArg(0)->IgnoreParenCasts(),
                          *launch.expr->getArg(count.getFunctionScopeIndex())->IgnoreParenCasts(),
                          count.getASTContext());
}

static bool hasThreadForEach(const Launch &launch, const ParmVarDecl &count, Program &program) {
  if (!launch.blockArgument() || !launch.argumentFor(count))
    return false;
  if (asksHelperForGrid(launch, count))
    return true;
  Symbols symbols;
  LaunchTerms terms = termsOf(launch, symbols, program);
  constexpr Integer Spare = 2048;
  bool wasTried = false;
  for (Integer size : {37, 100'003, 1'000'003}) {
    auto valueOf = [&](const Polynomial &it) {
      return symbols
          .substitute(it,
                      [&](SymbolId id) -> std::optional<Polynomial> {
                        if (symbols[id].kind == Symbol::Kind::Stored ||
                            symbols[id].operands.empty())
                          return size;
                        return std::nullopt;
                      })
          .constant();
    };
    auto elements = valueOf(terms.arguments[count.getFunctionScopeIndex()]);
    if (!elements || *elements > INT32_MAX)
      continue;
    auto threads = valueOf(terms.grid[0] * terms.block[0]);
    // A grid that is an unknown of its own says nothing of the count.
    if (threads < elements || *threads > *elements + Spare)
      return false;
    wasTried = true;
  }
  return wasTried;
}

bool stridesByGrid(const Loop &loop, FunctionFacts &facts) {
  const Induction *counter = facts.tripsOf(loop).counter;
  return counter && facts.symbols.unwrapWide(counter->step).asMeant() ==
                        facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::BlockSize, 0}) *
                            facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::GridSize, 0});
}

bool isCoveredByLaunch(const Loop &loop, FunctionFacts &facts, Program &program) {
  const Induction *counter = facts.tripsOf(loop).counter;
  auto test = loop.condition ? facts.values.comparisonOf(*loop.condition) : std::nullopt;
  ArrayRef<Launch> launches = program.launches.of(facts.function).all;
  if (launches.empty() || !counter || !test)
    return false;
  Polynomial step = facts.symbols.unwrapWide(counter->step).asMeant();
  Polynomial block = facts.values.valueOf(ThreadIndex{ThreadIndex::Kind::BlockSize, 0});
  if (step == block)
    return llvm::all_of(launches,
                        [](const Launch &it) { return it.blockArgument() && !it.block[0]; });
  if (!stridesByGrid(loop, facts))
    return false;
  Polynomial bound =
      facts.symbols.unwrapWide(test->slack).asMeant() + Polynomial::of(counter->symbol) + 1;
  auto ids = bound.symbols();
  const ParmVarDecl *count = ids.size() == 1 && bound == Polynomial::of(*ids.begin())
                                 ? parameterOf(facts.symbols[*ids.begin()], facts.symbols)
                                 : nullptr;
  return count && llvm::all_of(launches, [&](const Launch &it) {
           return hasThreadForEach(it, *count, program);
         });
}

} // namespace clang::gputidy
