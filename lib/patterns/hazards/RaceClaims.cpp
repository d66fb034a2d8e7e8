#include "RaceClaims.h"

namespace clang::gputidy {

using Kind = Ordering::Kind;

constexpr Limit OrderingsBetween{200, "barriers and shuffles between two accesses"};

RaceClaims::RaceClaims(Inquiry &inquiry, ThreadPair::Blocks blocks)
    : pair(*inquiry.model, blocks), inquiry(inquiry), terms(inquiry.terms), guards(inquiry.guards),
      orderings(inquiry.model->orderings),
      mayBeOneWave(inquiry.isGuess() && llvm::none_of(orderings, [](const Ordering &it) {
                     return it.kind == Kind::Block && !it.isPresumed;
                   })) {}

ArrayRef<Ordering> RaceClaims::orderingsBetween(unsigned from, unsigned to) const {
  auto after = [&](unsigned order) {
    return std::ranges::upper_bound(orderings, order, {}, &Ordering::order);
  };
  return {after(from), after(to)};
}

unsigned RaceClaims::horizonOf(const Touch &later) {
  ArrayRef<Ordering> before = orderingsBetween(0, later.order).take_back(OrderingsBetween.most);
  for (const Ordering &it : llvm::reverse(before))
    if (it.kind >= (isInOneBlock() ? Kind::Block : Kind::Grid) && isPartOf(it.guard, later.guard))
      return it.order;
  return 0;
}

/// Neither thread passes anything between the two that would order them.
Guard RaceClaims::unordered(const Touch &first, const Touch &later, bool isSure) {
  ArrayRef<Ordering> between = orderingsBetween(first.order, later.order);
  if (OrderingsBetween.isPassedBy(between.size()))
    return isSure ? Never : Always;
  Guard all = Always;
  for (const Ordering &it : between) {
    bool orders = it.kind >= (isInOneBlock() ? Kind::Wave : Kind::Grid) && !it.isPresumed;
    if (isSure && isInOneBlock())
      orders = it.kind >= Kind::Wave || (it.kind == Kind::Meeting && !first.writes) ||
               (it.kind == Kind::Fence && first.object->space == Space::Global);
    else if (isSure)
      orders = it.kind == Kind::Fence || it.kind == Kind::Grid;
    if (!orders)
      continue;
    Guard misses = guards.both(guards.negated(guards.given(it.guard, first.guard)),
                               pair.second(guards.negated(guards.given(it.guard, later.guard))));
    if ((it.kind == Kind::Wave || it.kind == Kind::Meeting) && !mayBeOneWave)
      misses = guards.either(guards.negated(pair.areInOneWave), misses);
    all = guards.both(all, misses);
  }
  return all;
}

/// Where the arms of a branch have a barrier each, the order of the code is not that of time.
Guard RaceClaims::inStep(const Touch &first, const Touch &later) {
  Guard all = Always;
  for (const Ordering &it :
       llvm::reverse(orderingsBetween(0, first.order).take_back(OrderingsBetween.most))) {
    if (it.kind != Kind::Block || it.isPresumed)
      continue;
    Guard one = guards.given(it.guard, first.guard);
    Guard other = pair.second(guards.given(it.guard, later.guard));
    if (one == Always && other == Always)
      break;
    if (hasAny(it.guard->roles, Role::Thread))
      all =
          guards.both(all, guards.either(guards.both(one, other),
                                         guards.both(guards.negated(one), guards.negated(other))));
  }
  return all;
}

Guard RaceClaims::storesDiffer(const Touch &first, const Touch &later) {
  Polynomial difference = first.stored - pair.second(later.stored);
  if (difference.isKnown() && !terms.has(difference, Role::Open | Role::Object))
    return guards.test(BO_NE, difference, 0);
  if (first.expr != later.expr && (first.stored.constant() || later.stored.constant()))
    return Always;
  difference = terms.originOf(first.stored) - pair.second(terms.originOf(later.stored));
  if (!difference.isKnown())
    return Never;
  return terms.has(difference, Role::Object) ? Always : guards.test(BO_NE, difference, 0);
}

bool RaceClaims::isOnOwnData(Guard test) const {
  return hasAny(test->roles, Role::Data) && hasAny(test->roles, pair.own);
}

Guard RaceClaims::harmful(const Touch &first, const Touch &later) {
  if (first.isAtomic || later.isAtomic)
    return Always;
  if (!first.reads && !later.reads) {
    // A thread that goes on to make the later store itself leaves that value in any case.
    Guard repeats = guards.both(guards.given(later.guard, first.guard),
                                guards.test(BO_EQ, first.offset, later.offset));
    return guards.both(storesDiffer(first, later),
                       &first == &later ? Always : guards.negated(repeats));
  }
  // A flag that whoever finds something raises, and that the others look at to stop early.
  for (const Touch *it : {&first, &later})
    if (!it->reads && it->stored.constant() &&
        llvm::any_of(conjunctsOf(it->guard), [&](Guard test) { return isOnOwnData(test); }))
      return Never;
  if (first.reads)
    return Always;
  // A reader that has made the same store sees that value. If they differ, the stores race.
  Role own = pair.own & ~Role::Iteration;
  if (!terms.has(first.offset, own) && !hasAny(first.guard->roles, own))
    return Never;
  return pair.second(guards.negated(guards.both(guards.given(first.guard, later.guard),
                                                guards.test(BO_EQ, first.offset, later.offset))));
}

/// Each thread's data lets it in, and the author may know that it never lets in both.
bool RaceClaims::dataMayPart(const Touch &first, const Touch &later) {
  // Such as the ticket that tells a block that it is the last.
  if (!isInOneBlock() && hasAny(first.guard->roles | later.guard->roles, Role::Produced))
    return true;
  bool isFirstChosen = false;
  bool isLaterChosen = false;
  bool isRare = false;
  forEachTest(first.guard, [&](Guard it) {
    isFirstChosen |= isOnOwnData(it);
    isRare |= isOnOwnData(it) && (it->test.kind != Comparison::Kind::NotNegative ||
                                  hasAny(it->roles, Role::Produced | Role::Index));
  });
  forEachTest(later.guard, [&](Guard it) { isLaterChosen |= isOnOwnData(it); });
  return isFirstChosen && isLaterChosen && (isRare || &first != &later || !first.reads);
}

/// What an open bound limits may be all that keeps rows or slices apart, so it stays small.
Guard RaceClaims::modest(const Touch &first, const Touch &later) {
  Guard all = Always;
  // Rows of a guessed width may run into each other where the real ones do not.
  if (constexpr Integer NarrowRow = 8; inquiry.guessed[0] && inquiry.guessed[1]) {
    all = guards.test(BO_LT, inquiry.model->thread[0], NarrowRow);
    all = guards.both(all, pair.second(all));
  }
  bool isAlike = first.offset.variablePart() == later.offset.variablePart();
  for (bool isSecond : {false, true}) {
    const Touch &touch = isSecond ? later : first;
    UnknownSet moving = unknownsIn(touch.offset, Role::Index, terms);
    auto keepSmall = [&](SymbolId id) {
      if (!moving.contains(id) || !hasAny(terms.rolesOf(id), Role::Iteration | Role::Round))
        return;
      Guard small = guards.test(BO_LE, Polynomial::of(id), 1);
      all = guards.both(all, isSecond ? pair.second(small) : small);
    };
    for (SymbolId id : moving)
      if (isOpenEnded(id, terms))
        keepSmall(id);
    forEachTest(touch.guard, [&](Guard test) {
      if (!hasAny(test->roles, Role::Open))
        return;
      Polynomial index = terms.symbols().substitute(
          test->test.slack, [&](SymbolId id) -> std::optional<Polynomial> {
            return hasAny(terms.rolesOf(id), Role::Open) ? std::optional(Polynomial())
                                                         : std::nullopt;
          });
      llvm::for_each(unknownsIn(test, Role::Index, terms), keepSmall);
      UnknownSet bounded = unknownsIn(index, Role::Index, terms);
      if (!isAlike || bounded.empty() ||
          !llvm::all_of(bounded, [&](SymbolId id) { return moving.contains(id); }) ||
          (moving.size() == bounded.size() && !(first.writes && later.writes)))
        return;
      Polynomial step = index - pair.second(index);
      all =
          guards.both(all, guards.both(guards.test(BO_LE, step, 1), guards.test(BO_GE, step, -1)));
    });
  }
  return all;
}

static void addSizesIn(Guard guard, UnknownSet &sizes, Terms &terms);

/// Leaves out an argument that only switches between two indices.
static void addSizesIn(const Polynomial &value, UnknownSet &sizes, Terms &terms) {
  for (SymbolId part : value.symbols())
    if (const Unknown *flag = terms.find(part); flag && flag->definition)
      addSizesIn(flag->definition, sizes, terms);
    else
      for (SymbolId id : unknownsIn(Polynomial::of(part), Role::Argument, terms))
        if (!terms.find(id)->name.empty() && !hasAny(terms.rolesOf(id), Role::Object) &&
            terms.symbols()[id].range.highest > 1)
          sizes.insert(id);
}

static void addSizesIn(Guard guard, UnknownSet &sizes, Terms &terms) {
  forEachTest(guard, [&](Guard test) {
    if (hasAny(test->roles, Role::Index))
      addSizesIn(test->test.slack, sizes, terms);
  });
}

/// An index that chooses a border by the arguments is written for borders that lie apart, so the
/// race must not need one size to be 0, or larger than another.
Guard RaceClaims::evenlySized(const Touch &first, const Touch &later) {
  if (!terms.flagIn(first.offset, Role::Argument) && !terms.flagIn(later.offset, Role::Argument))
    return Always;
  UnknownSet sizes;
  for (const Touch *touch : {&first, &later}) {
    addSizesIn(touch->offset, sizes, terms);
    addSizesIn(touch->guard, sizes, terms);
  }
  Guard all = Always;
  for (SymbolId id : sizes) {
    all = guards.both(all, guards.test(BO_GT, Polynomial::of(id), 0));
    all = guards.both(all, guards.test(BO_EQ, Polynomial::of(id), Polynomial::of(*sizes.begin())));
  }
  // The two ends of a range are not meant to be equal.
  for (const Touch *touch : {&first, &later})
    if (!inquiry.prover.find(guards.both(all, terms.certain(touch->guard))).witness)
      return Always;
  return all;
}

Guard RaceClaims::sure(const Touch &first, const Touch &later) {
  Guard claim = guards.both(terms.certain(pair.meetingOf(first, later).guard), pair.areDistinct);
  // Most pairs end here, and many of them share this question.
  if (claim == Never || !inquiry.prover.find(claim).witness || dataMayPart(first, later))
    return Never;
  for (Guard part : {first.guard, pair.second(later.guard), unordered(first, later, true),
                     isInOneBlock() ? inStep(first, later) : Always, harmful(first, later),
                     modest(first, later), evenlySized(first, later)})
    claim = guards.both(claim, terms.certain(part));
  return claim;
}

Guard RaceClaims::possible(const Touch &first, const Touch &later) {
  ThreadPair::Meeting meeting = pair.meetingOf(first, later);
  Guard claim = meeting.isExact ? meeting.guard : Always;
  for (Guard part :
       {pair.areDistinct, first.guard, pair.second(later.guard), unordered(first, later, false)})
    claim = guards.both(claim, part);
  return claim;
}

} // namespace clang::gputidy
