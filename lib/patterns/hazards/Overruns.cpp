#include "Testimony.h"

namespace clang::gputidy {

namespace {

/// A size that is an argument is taken to be at least this, since the author may know it to be.
constexpr Integer LargeCount = 4096;

bool isTile(const MemoryObject &object) {
  return object.space == Space::Shared && !object.isDynamic;
}

bool hasKnownSize(const MemoryObject &object) {
  return object.variable && object.variable->getType()->isArrayType() && object.bytes.isKnown() &&
         !(object.bytes == 0);
}

/// Keeps a witness to what no argument is there to prevent, as `if (t < n) tile[t]` may be.
Guard whateverIsOpen(const Touch &touch, bool isPast, const UnknownSet &sizes, Terms &terms) {
  Guards &guards = terms.guards;
  auto isOfSize = [&](const auto &term) {
    return llvm::all_of(unknownsIn(term, Role::Open, terms),
                        [&](SymbolId id) { return sizes.contains(id); });
  };
  if (!isOfSize(touch.offset))
    return Never;
  Guard all = Always;
  UnknownSet moving = unknownsIn(touch.offset, Role::Index, terms);
  auto keepFirst = [&](SymbolId id) {
    all = guards.both(all, guards.test(BO_LE, Polynomial::of(id), 0));
  };
  for (SymbolId id : moving)
    if (Guard domain = terms.find(id)->domain;
        isOpenEnded(id, terms) && (sizes.empty() || (domain && !isOfSize(domain))))
      keepFirst(id);
  bool isTested = sizes.empty();
  forEachTest(touch.guard, [&](Guard test) {
    if (isOfSize(test)) {
      isTested |= hasAny(test->roles, Role::Open);
      return;
    }
    if (hasAny(test->roles, Role::Data) && hasAny(test->roles, OwnToThread | Role::Round) &&
        !moving.empty())
      all = Never;
    UnknownSet tested = unknownsIn(test, Role::Index, terms);
    // A test of the global index does not bound the place in the block.
    if (llvm::any_of(tested, [&](SymbolId id) {
          return hasAny(terms.rolesOf(id), Role::Block) && !moving.contains(id);
        }))
      return;
    for (SymbolId id : tested) {
      if (!moving.contains(id))
        continue;
      auto room = test->test.slack.coefficientOf(id).constant().value_or(0);
      auto rise = touch.offset.coefficientOf(id).constant().value_or(0) * (isPast ? 1 : -1);
      if (test->test.kind != Comparison::Kind::NotNegative || room == 0 || (room > 0 && rise <= 0))
        all = Never;
      else if (room < 0 && rise >= 0)
        keepFirst(id);
    }
  });
  // A size that the access has nothing to do with may be whatever it needs.
  if (!isTested && !terms.has(touch.offset, Role::Open))
    return Never;
  for (SymbolId id : moving)
    if (!isTested && isOpenEnded(id, terms))
      keepFirst(id);
  for (SymbolId id : sizes)
    all = guards.both(all, guards.test(BO_GE, Polynomial::of(id), LargeCount));
  return all;
}

/// The bytes by which the access lies outside, less one.
Polynomial excessOf(const Touch &touch, bool isPast) {
  return (isPast ? touch.offset + touch.size - touch.object->bytes : touch.offset * -1) - 1;
}

Guard claimOfLeaving(const Touch &touch, bool isPast, Terms &terms) {
  Guards &guards = terms.guards;
  Guard leaves = guards.test(BO_GE, excessOf(touch, isPast), 0);
  if (leaves == Never)
    return Never;
  UnknownSet sizes = isPast ? unknownsIn(touch.object->bytes, Role::Open, terms) : UnknownSet();
  return guards.both(terms.certain(guards.both(touch.guard, leaves)),
                     whateverIsOpen(touch, isPast, sizes, terms));
}

} // namespace

bool outgrowsTile(Inquiry &inquiry) {
  return llvm::any_of(inquiry.model->touches, [&](const Touch &touch) {
    return isTile(*touch.object) && hasKnownSize(*touch.object) &&
           llvm::any_of(std::array{true, false}, [&](bool isPast) {
             return inquiry.prover.find(claimOfLeaving(touch, isPast, inquiry.terms))
                 .witness.has_value();
           });
  });
}

std::vector<Overrun> findOverruns(Inquiry &inquiry) {
  KernelModel &model = *inquiry.model;
  Guards &guards = inquiry.guards;
  Guard isSureThread = Always;
  for (auto [thread, isGuessed] : llvm::zip(model.thread, inquiry.guessed))
    if (isGuessed)
      isSureThread = guards.both(isSureThread, guards.test(BO_EQ, thread, 0));

  llvm::MapVector<const VarDecl *, Overrun> found;
  for (const Touch &touch : model.touches)
    for (bool isPast : {true, false}) {
      if (!hasKnownSize(*touch.object))
        continue;
      bool growsWithBlock = touch.object->isDynamic && model.areBytesByBlock;
      Guard claim = guards.both(claimOfLeaving(touch, isPast, inquiry.terms),
                                growsWithBlock ? Always : isSureThread);
      if (!inquiry.prover.find(claim).witness)
        continue;
      auto [entry, isNew] = found.try_emplace(touch.object->variable);
      Overrun &overrun = entry->second;
      if (!isNew) {
        addFellow(overrun, touch.expr);
        continue;
      }
      Guard isNearest = guards.test(BO_LT, excessOf(touch, isPast), touch.size);
      Witness witness = *inquiry.prover.findPreferring(claim, isNearest);
      Testimony testimony(model, witness);
      overrun.deed = testimony.of(touch);
      overrun.values = testimony.argumentsIn(claim);
      overrun.kind = isPast ? Overrun::Kind::Past : Overrun::Kind::Before;
      overrun.bytes = testimony.valueOf(touch.object->bytes);
      overrun.isDynamic = touch.object->isDynamic;
    }
  auto overruns = llvm::make_second_range(found);
  return {overruns.begin(), overruns.end()};
}

} // namespace clang::gputidy
