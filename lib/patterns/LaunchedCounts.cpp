#include "gpu-tidy/patterns/LaunchedCounts.h"

#include "gpu-tidy/program/LaunchConstants.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

/// A longer loop gains nothing from a known count.
constexpr Integer MostTrips = 256;

static std::optional<Integer> launchedValueOf(const Symbol &symbol, FunctionFacts &facts,
                                              Program &program) {
  if (symbol.kind == Symbol::Kind::Thread && symbol.index.kind == ThreadIndex::Kind::BlockSize)
    return blockExtentAtEveryLaunch(facts.function, symbol.index.axis, program);
  const Symbol *name = symbol.kind == Symbol::Kind::Stored && !symbol.since.block
                           ? facts.symbols.match(symbol.operands[0], Symbol::Kind::Named)
                           : nullptr;
  const auto *parameter = name ? dyn_cast<ParmVarDecl>(name->decl) : nullptr;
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

} // namespace clang::gputidy
