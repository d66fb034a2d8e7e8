#include "gpu-tidy/analysis/loops/Inductions.h"

#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

bool Inductions::varies(const Polynomial &value, const Loop &loop) const {
  const Symbols &symbols = values.symbols();
  // Whatever is set before the loop lies outside the part of the graph that its header dominates.
  return !value.isKnown() || symbols.mentions(value, [&](SymbolId id) {
    return symbols[id].since.block && flow.dominates(*loop.header, *symbols[id].since.block);
  });
}

bool Inductions::dependsOn(const Polynomial &value, const Induction &induction) const {
  return values.symbols().mentions(value, [&](SymbolId id) { return id == induction.symbol; });
}

std::optional<Induction> Inductions::find(const VarDecl &variable, const Loop &loop) {
  Symbols &symbols = values.symbols();
  Position top{loop.header, 0};
  Polynomial current = values.valueAt(variable, top);
  const Symbol *stored = symbols.match(current, Symbol::Kind::Stored);
  if (!stored || stored->since != top)
    return std::nullopt;

  std::optional<Polynomial> start;
  for (const CFGBlock *from : loop.header->preds()) {
    if (!from || from == loop.latch || !flow.isReachable(*from))
      continue;
    Polynomial incoming = values.valueAt(variable, Position::endOf(*from));
    // `do { while (...) ... }` has one header for both loops.
    if (flow.dominates(*loop.header, *from) && incoming == current && from->getLoopTarget() &&
        effects.tree().contains(loop.whole, *from->getLoopTarget()))
      continue;
    if (flow.dominates(*loop.header, *from) || (start && !(*start == incoming)))
      return std::nullopt;
    start = incoming;
  }
  if (!start)
    return std::nullopt;

  Induction induction{&variable, *current.symbol(), *start,
                      values.valueAt(variable, Position::endOf(*loop.latch))};
  // A cast to a narrower type is meant to bring it round.
  unsigned width = symbols[induction.symbol].type.value_or(IntegerType{}).width;
  Polynomial step = symbols.unwrap(induction.next, [&](SymbolId id) {
    return symbols[id].type->width >= width && dependsOn(Polynomial::of(id), induction);
  }) - current;
  if (!varies(step, loop)) {
    induction.step = step;
    Polynomial back = induction.next - step;
    induction.mayWrap =
        !(back == current) && !(Conditions(values, flow, *loop.latch).simplified(back) == current);
  }
  return induction;
}

ArrayRef<Induction> Inductions::of(const Loop &loop) {
  auto [entry, isNew] = known.try_emplace(&loop);
  if (!isNew || loop.isIrregular)
    return entry->second;
  llvm::SetVector<const VarDecl *> changed;
  for (const Access &access : effects.accessesIn(loop.repeated))
    if (access.writes && access.origin.isLocal() &&
        !effects.tree().declaresIn(loop.repeated, *access.origin.decl))
      changed.insert(access.origin.variable());
  for (const VarDecl *variable : changed)
    if (auto induction = find(*variable, loop))
      entry->second.push_back(*induction);
  return entry->second;
}

bool Inductions::mayWrapBelow(unsigned bits, const Polynomial &value, const Loop &loop) {
  const Symbols &symbols = values.symbols();
  return symbols.mentions(value, [&](SymbolId id) {
    if (!symbols[id].type || symbols[id].type->width >= bits)
      return false;
    if (symbols[id].kind == Symbol::Kind::Wrapped)
      return varies(Polynomial::of(id), loop);
    return llvm::any_of(of(loop),
                        [&](const Induction &it) { return it.symbol == id && it.mayWrap; });
  });
}

Polynomial Inductions::atStart(const Polynomial &value, const Loop &loop) {
  ArrayRef<Induction> all = of(loop);
  return values.symbols().substitute(value, [&](SymbolId id) -> std::optional<Polynomial> {
    const auto *found = llvm::find_if(all, [&](const Induction &it) { return it.symbol == id; });
    return found == all.end() ? std::nullopt : std::optional(found->start);
  });
}

Polynomial Inductions::strideOf(const Polynomial &value, const Loop &loop) {
  Polynomial rest =
      values.symbols().unwrap(value, [&](SymbolId id) { return varies(Polynomial::of(id), loop); });
  Polynomial stride;
  for (const Induction &induction : of(loop)) {
    Polynomial coefficient = rest.coefficientOf(induction.symbol);
    if (coefficient == 0)
      continue;
    if (varies(coefficient, loop))
      return Polynomial::unknown();
    stride = stride + coefficient * induction.step;
    rest = rest - coefficient * Polynomial::of(induction.symbol);
  }
  return varies(rest, loop) ? Polynomial::unknown() : stride;
}

Conditions Inductions::conditionsAt(const Stmt &node) {
  return conditionsIn(*flow.positionOf(node).block, loops.around(node));
}

Conditions Inductions::conditionsBefore(const Loop &loop) {
  const CFGBlock &before = *flow.immediateDominator(*loop.header);
  Conditions conditions = conditionsIn(before, loop.parent);
  // An `if` around a `while` leads straight to the header, so its test is on that edge.
  if (loop.header->pred_size() == 2)
    conditions.assumeEdge(values, before, *loop.header);
  return conditions;
}

Conditions Inductions::conditionsIn(const CFGBlock &block, const Loop *innermost) {
  Conditions conditions(values, flow, block);
  for (const Loop *loop = innermost; loop; loop = loop->parent)
    for (const Induction &induction : of(*loop)) {
      Interval step = values.symbols().rangeOf(induction.step);
      Polynomial moved = Polynomial::of(induction.symbol) - induction.start;
      if (!induction.mayWrap && (step.lowest >= 0 || step.highest <= 0))
        conditions.assume({Comparison::Kind::NotNegative, moved * (step.lowest >= 0 ? 1 : -1)});
    }
  return conditions;
}

} // namespace clang::gputidy
