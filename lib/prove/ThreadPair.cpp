#include "gpu-tidy/prove/ThreadPair.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

ThreadPair::ThreadPair(KernelModel &model, Blocks blocks)
    : blocks(blocks), own(blocks == Blocks::Same ? OwnToThread : OwnToBlock), terms(model.terms),
      guards(terms.guards) {
  if (blocks == Blocks::Same) {
    Polynomial number = model.threadNumber();
    Polynomial wave = terms.quotient(number, model.target.waveSize, {});
    areDistinct = guards.test(BO_NE, number, second(number));
    areInOneWave = guards.test(BO_EQ, wave, second(wave));
    return;
  }
  Guard along = Always;
  for (unsigned axis = 0; axis < model.block.size(); ++axis) {
    Guard differs = guards.test(BO_NE, model.block[axis], second(model.block[axis]));
    if (model.grid[axis].constant() || (model.hasLaunchedGrid[axis] && model.readsBlock[axis]))
      areDistinct = guards.either(areDistinct, differs);
    else
      along = guards.both(along, guards.negated(differs));
  }
  areDistinct = guards.both(along, areDistinct);
}

std::optional<Polynomial> ThreadPair::twinOf(SymbolId id) {
  if (!hasAny(terms.rolesOf(id), own))
    return Polynomial::of(id);
  const Unknown *unknown = terms.find(id);
  if (!unknown)
    return std::nullopt;
  if (auto known = twins.find(id); known != twins.end())
    return known->second;
  if (unknown->definition)
    return twins[id] = terms.flag(second(unknown->definition));
  Polynomial twin = twins[id] =
      terms.add({.roles = unknown->roles, .version = unknown->version}, terms.symbols()[id].range);
  if (unknown->domain)
    terms.find(twin)->domain = second(unknown->domain);
  constexpr unsigned DeepestChain = 16;
  if (llvm::SaveAndRestore deeper(depth, depth + 1); unknown->address && depth < DeepestChain)
    terms.find(twin)->address = terms.keep(second(*unknown->address));
  return twin;
}

Polynomial ThreadPair::second(const Polynomial &value) {
  if (!terms.has(value, own))
    return value;
  return terms.symbols().substitute(value, [&](SymbolId id) { return twinOf(id); });
}

Guard ThreadPair::second(Guard guard) {
  if (!hasAny(guard->roles, own))
    return guard;
  if (Guard known = twinGuards.lookup(guard))
    return known;
  Guard twin = nullptr;
  if (guard->kind == GuardNode::Kind::Test) {
    twin = guards.test({guard->test.kind, second(guard->test.slack)});
  } else {
    Guard left = second(guard->left);
    Guard right = second(guard->right);
    twin = guard->kind == GuardNode::Kind::Both ? guards.both(left, right)
                                                : guards.either(left, right);
  }
  return twinGuards[guard] = twin;
}

Guard ThreadPair::areEqual(const Polynomial &a, const Polynomial &b, unsigned levels) {
  Polynomial difference = a - b;
  if (levels == 0 || terms.has(difference, Role::Object))
    return Never;
  Guard cancels = cancelOpenTerms(difference, levels - 1);
  return guards.both(cancels, guards.test(BO_EQ, difference, 0));
}

/// The same operator on the same operands, or two loads of one place.
Guard ThreadPair::areEqual(SymbolId a, SymbolId b, unsigned levels) {
  const Unknown *left = terms.find(a);
  const Unknown *right = terms.find(b);
  Symbols &symbols = terms.symbols();
  if (left || right)
    return left && right && left->address && right->address && left->version == right->version &&
                   symbols[a].range == symbols[b].range
               ? areEqual(*left->address, *right->address, levels)
               : Never;
  Guard all = symbols[a].kind == symbols[b].kind ? Always : Never;
  for (auto [one, other] : llvm::zip(symbols[a].operands, symbols[b].operands))
    if (all != Never)
      all = guards.both(all, areEqual(one, other, levels));
  return all;
}

Guard ThreadPair::cancelOpenTerms(Polynomial &difference, unsigned levels) {
  if (!terms.has(difference, Role::Open))
    return Always;
  auto isOpen = [&](SymbolId id) { return hasAny(terms.rolesOf(id), Role::Open); };
  Guard all = Always;
  SmallVector<SymbolId> open = llvm::filter_to_vector(difference.symbols(), isOpen);
  for (size_t kept = 0; kept < open.size(); ++kept)
    for (size_t other = kept + 1; other < open.size(); ++other)
      if (Guard equal = areEqual(open[kept], open[other], levels); equal != Never) {
        all = guards.both(all, equal);
        difference = terms.symbols().substitute(difference, [&](SymbolId id) {
          return std::optional(Polynomial::of(id == open[other] ? open[kept] : id));
        });
        open.erase(open.begin() + other);
        break;
      }
  if (!difference.isKnown())
    return Never;

  // So `y * w + x` falls into its dimensions.
  std::map<Factors, Polynomial> coefficients;
  for (const Polynomial::Term &term : difference.terms()) {
    Factors openFactors;
    Polynomial closed = term.coefficient;
    for (SymbolId id : term.factors)
      if (isOpen(id))
        openFactors.insert(id);
      else
        closed = closed * Polynomial::of(id);
    coefficients[openFactors] += closed;
  }
  difference = coefficients[{}];
  for (const auto &[factors, coefficient] : coefficients)
    if (!factors.empty())
      all = guards.both(all, guards.test(BO_EQ, coefficient, 0));
  return all;
}

ThreadPair::Meeting ThreadPair::meetingOf(const Touch &first, const Touch &later) {
  constexpr unsigned DeepestMatch = 4;
  Polynomial difference = first.offset - second(later.offset);
  if (!difference.isKnown())
    return {Never, false};
  bool isExact = !terms.has(difference, Role::Open);
  Guard guard = cancelOpenTerms(difference, DeepestMatch);
  Integer unit = difference.commonDivisor();
  if (first.size <= unit && later.size <= unit)
    return {guards.both(guard, guards.test(BO_EQ, difference, 0)), isExact};
  Guard notAfter = guards.test(BO_LT, difference, later.size);
  return {guards.both(guard, guards.both(notAfter, guards.test(BO_GT, difference, -first.size))),
          isExact};
}

} // namespace clang::gputidy
