#include "gpu-tidy/threads/UnwrittenSlots.h"

#include "gpu-tidy/analysis/values/Conditions.h"

namespace clang::gputidy {
namespace {

constexpr Limit Pairs{64, "pairs of shared accesses that are compared around a return"};

/// The read's own conditions speak of what decides who returns, so they may well keep it away.
bool isGuardedAlike(const Access &read, const Stmt &barrier, const Polynomial &stays,
                    FunctionFacts &facts, SampleWave &block) {
  Conditions before(facts.values, facts.flow, *facts.flow.positionOf(barrier).block);
  Conditions own(facts.values, facts.flow, *facts.flow.positionOf(read).block);
  auto isLimit = [&](SymbolId id) {
    return facts.symbols[id].kind == Symbol::Kind::Stored &&
           block.valuesOf(Polynomial::of(id), barrier).isUniform() &&
           facts.symbols.mentions(stays, [&](SymbolId it) { return it == id; });
  };
  return llvm::any_of(own.facts(), [&](const Comparison &fact) {
    return llvm::none_of(before.facts(),
                         [&](const Comparison &it) { return it.slack == fact.slack; }) &&
           facts.symbols.mentions(fact.slack, isLimit);
  });
}

std::optional<UnwrittenSlot> witnessFor(const Access &write, const Access &read,
                                        const LaneValues &slack, FunctionFacts &facts,
                                        SampleWave &block) {
  LaneValues written = block.valuesOf(facts.values.addressOf(write), *write.at);
  LaneValues wanted = block.valuesOf(facts.values.addressOf(read), *read.at);
  if (!written.isKnown() || !wanted.isKnown() || written.isUniform())
    return std::nullopt;
  LaneSet writing = block.lanesAt(*write.at);
  LaneSet reading = block.lanesAt(*read.at);
  // Of those that write one slot, the last to leave.
  std::map<Polynomial, unsigned> writers;
  for (unsigned lane : writing.set_bits())
    if (unsigned &known = writers.try_emplace(written[lane], lane).first->second;
        (slack[lane] - slack[known]).constant() > 0)
      known = lane;
  for (unsigned lane : reading.set_bits())
    if (auto writer = writers.find(wanted[lane]);
        writer != writers.end() && (slack[lane] - slack[writer->second]).constant() > 0)
      return UnwrittenSlot{&write, &read, writer->second, lane};
  return std::nullopt;
}

} // namespace

std::optional<UnwrittenSlot> unwrittenSlotOf(const Expr &condition, const Stmt &barrier,
                                             FunctionFacts &facts, SampleWave &block) {
  auto test = facts.values.comparisonOf(condition);
  if (!test || test->kind != Comparison::Kind::NotNegative)
    return std::nullopt;
  Conditions known(facts.values, facts.flow, *facts.flow.positionOf(barrier).block);
  Polynomial stays = known.proves(*test) ? test->slack : test->negated().slack;
  LaneValues slack = block.valuesOf(stays, condition);
  unsigned start = facts.tree.numberOf(condition);
  unsigned middle = facts.tree.numberOf(barrier);
  if (!slack.isKnown() || start > middle)
    return std::nullopt;
  unsigned pairs = 0;
  for (const Access &write : facts.effects.accessesIn(Region{start, middle})) {
    if (!write.writes || !write.lvalue ||
        facts.objects.likelySpaceOf(write.origin) != Space::Shared ||
        !facts.effects.writesTo(write.origin, {0, start}).empty())
      continue;
    for (const Access *read : facts.effects.accessesTo(write.origin, {middle, UINT_MAX})) {
      if (Pairs.isPassedBy(++pairs))
        return std::nullopt;
      if (read->reads && read->lvalue && !isGuardedAlike(*read, barrier, stays, facts, block))
        if (auto slot = witnessFor(write, *read, slack, facts, block))
          return slot;
    }
  }
  return std::nullopt;
}

} // namespace clang::gputidy
