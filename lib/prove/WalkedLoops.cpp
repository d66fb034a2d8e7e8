// The part of Walker that makes a loop stand for all its iterations.
#include "Walker.h"

#include "gpu-tidy/analysis/syntax/Operation.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit Probes{4, "tries to find what a loop changes"};
constexpr Limit SureIterations{64, "iterations of a loop with no fixed stride"};
/// Of a loop with no fixed stride that may have ended.
constexpr unsigned UnsureIterations = 2;

struct Walker::Iteration {
  /// Each is what holds besides the path at its start.
  Guard test = Always;
  Guard survives = Always;
  Guard leaves = Never;
  /// Whole paths.
  Guard breaks = Never;
  Guard ends = Never;
};

/// A local that one iteration hands to the next.
struct Walker::Carried {
  Cell cell;
  Polynomial first;
  /// While the loop is probed, an integer or pointer is `first` plus this, and any other is this.
  SymbolId placeholder = 0;
  Polynomial next;
  Polynomial stride = Polynomial::unknown();
  Role roles = Role::None;

  bool isNumber() const {
    return !cell.type.isNull() &&
           (cell.type->isIntegralOrEnumerationType() || cell.type->isPointerType());
  }
};

struct Walker::LoopSummary {
  std::vector<Carried> carried;
  Ordering::Kind barrier = Ordering::Kind::None;
  /// Of the conditions that end it, and of those that leave the function too.
  Role endRoles = Role::None;
  std::optional<Role> leaveRoles;
  Integer lastIteration = INT32_MAX;
  std::optional<Integer> trips;
  /// Its test is on a number with no fixed stride.
  bool isIrregular = false;
  bool isEndless = false;
};

Walker::Iteration Walker::walkIteration(const LoopParts &parts, unsigned run,
                                        const Polynomial &number, bool isFollowing) {
  llvm::SaveAndRestore inner(nest);
  if (isRecording)
    nest = &model.nests.emplace_back(
        Nest{nest, parts.loop, nullptr, run, number, isFollowing, nest ? nest->depth + 1 : 1});
  Jumps outer = std::exchange(jumps, {});
  Guard start = path;
  Iteration iteration;
  auto test = [&] {
    walk(parts.testVariable);
    iteration.test = parts.test ? conditionOf(*parts.test) : Always;
    iteration.ends = guards.both(path, guards.negated(iteration.test));
    path = guards.both(path, iteration.test);
  };
  if (parts.testsFirst)
    test();
  Guard entered = path;
  walk(parts.element);
  walk(parts.body);
  if (jumps.continues != Never)
    path = jumps.breaks == Never && jumps.leaves == Never ? entered : joined(path, jumps.continues);
  walk(parts.step);
  if (!parts.testsFirst)
    test();
  iteration.survives = guards.given(path, start);
  iteration.leaves = guards.given(jumps.leaves, start);
  iteration.breaks = jumps.breaks;
  jumps = {outer.breaks, outer.continues, joined(outer.leaves, jumps.leaves)};
  return iteration;
}

/// A first guess at what the loop changes, which saves most loops a second probe.
SmallVector<Walker::Cell> Walker::namedTargetsOf(const LoopParts &parts) {
  auto [entry, isNew] = loopTargets.try_emplace(parts.loop);
  if (isNew) {
    const SyntaxTree &tree = program.trees.of(*frame->function);
    llvm::SmallSetVector<const VarDecl *, 4> named;
    for (const Stmt *node : tree.nodesIn(*parts.loop))
      if (const Expr *target = assignedBy(*node))
        if (const VarDecl *variable = variableOf(*target);
            variable && variable->getType()->isScalarType() &&
            !tree.declaresIn(tree.regionOf(*parts.body), *variable))
          named.insert(variable);
    entry->second.assign(named.begin(), named.end());
  }
  SmallVector<Cell> cells;
  for (const VarDecl *variable : entry->second)
    if (const MemoryObject *object = frame->variables.lookup(variable))
      cells.push_back({object, 0, bytesOf(variable->getType()), variable->getType()});
  return cells;
}

void Walker::findStrides(LoopSummary &summary, SymbolId firstNew) {
  Symbols &symbols = terms.symbols();
  auto varies = [&](const Polynomial &value, std::optional<SymbolId> besides = std::nullopt) {
    return symbols.mentions(value, [&](SymbolId id) {
      return id >= firstNew && id != besides && terms.find(id) &&
             hasAny(terms.rolesOf(id), Role::Opaque | Role::Produced);
    });
  };
  bool hasSpread = false;
  for (Carried &it : summary.carried) {
    it.roles = terms.rolesOf(it.first) | terms.rolesOf(it.next);
    if (!it.isNumber() || it.cell.type->isBooleanType())
      continue;
    Polynomial next = symbols.unwrap(it.next, [&](SymbolId id) { return id >= firstNew; });
    Polynomial stride = next - it.first - Polynomial::of(it.placeholder);
    if (stride.isKnown() && !varies(stride) && !terms.has(stride, Role::Object))
      it.stride = stride;
  }
  for (const Carried &it : summary.carried)
    hasSpread |=
        it.isNumber() && hasAny(it.roles, Role::Thread) && !terms.has(it.first, Role::Thread);
  // The probe took that one for the same in all threads, and so may have what is made from it.
  for (Carried &it : summary.carried)
    if (hasSpread && varies(it.next, it.placeholder))
      it.roles |= Role::Thread;
}

void Walker::countTrips(LoopSummary &summary, const Iteration &iteration, const LoopParts &parts) {
  for (Guard test : conjunctsOf(iteration.test)) {
    if (test->kind != GuardNode::Kind::Test || test->test.kind != Comparison::Kind::NotNegative)
      continue;
    Polynomial first = test->test.slack;
    Polynomial fall;
    for (const Carried &it : summary.carried)
      if (Polynomial factor = first.coefficientOf(it.placeholder); !(factor == 0)) {
        fall -= factor * it.stride;
        first -= factor * Polynomial::of(it.placeholder);
      }
    if (!(fall.constant() > 0) || terms.has(first, Role::Open))
      continue;
    Integer last = divideRoundingDown(terms.rangeOf(first).highest, *fall.constant());
    last = std::max<Integer>(last, -1) + (parts.testsFirst ? 0 : 1);
    summary.lastIteration = std::min(summary.lastIteration, last);
    if (first.constant() && iteration.survives == test && !parts.test->HasSideEffects(context))
      summary.trips = last + 1;
  }
}

/// Walks one iteration with a placeholder in each local that the loop changes, and undoes it.
Walker::LoopSummary Walker::probe(const LoopParts &parts) {
  llvm::SaveAndRestore silent(isRecording, false);
  llvm::SaveAndRestore barriers(strongest, Ordering::Kind::None);
  llvm::SaveAndRestore ways(jumps);
  llvm::SaveAndRestore gotos(frame->gotos);
  Guard entry = path;
  auto firstNew = static_cast<SymbolId>(terms.symbols().size());
  LoopSummary summary;
  auto carry = [&](const Cell &cell) {
    Carried &it = summary.carried.emplace_back(Carried{cell, locals.read(cell, entry)});
    Role roles = it.isNumber() ? terms.rolesOf(it.first) & OwnToBlock : Role::Thread;
    it.placeholder = *terms.opaque({}, roles).symbol();
  };
  llvm::for_each(namedTargetsOf(parts), carry);

  Iteration iteration;
  for (unsigned tries = 1;; ++tries) {
    Locals::Checkpoint before = locals.checkpoint();
    for (const Carried &it : summary.carried)
      locals.write(it.cell, Polynomial::of(it.placeholder) + (it.isNumber() ? it.first : 0), entry);
    Locals::Checkpoint prepared = locals.checkpoint();
    iteration = walkIteration(parts, 0, 0);
    for (Carried &it : summary.carried)
      it.next = locals.read(it.cell, path == Never ? entry : path);
    SmallVector<Cell> written = locals.writtenSince(prepared);
    locals.rollBack(before);
    path = entry;

    size_t known = summary.carried.size();
    for (const Cell &cell : written)
      if (llvm::none_of(summary.carried, [&](const Carried &it) { return it.cell == cell; })) {
        carry(cell);
        summary.carried.back().next = Polynomial::of(summary.carried.back().placeholder);
      }
    if (llvm::none_of(llvm::drop_begin(summary.carried, known), std::mem_fn(&Carried::isNumber)))
      break;
    if (Probes.isPassedBy(tries + 1)) {
      model.isWhole = false;
      break;
    }
  }

  findStrides(summary, firstNew);
  countTrips(summary, iteration, parts);
  summary.barrier = strongest;
  summary.endRoles = iteration.survives->roles;
  summary.isEndless = iteration.ends == Never && iteration.breaks == Never;
  if (iteration.leaves != Never)
    summary.leaveRoles = iteration.leaves->roles;
  terms.forEachUnknown(iteration.test, [&](SymbolId id) {
    summary.isIrregular |= llvm::any_of(summary.carried, [&](const Carried &it) {
      return it.placeholder == id && it.isNumber() && !it.stride.isKnown();
    });
  });
  for (const Carried &it : summary.carried)
    if (it.isNumber() && hasAny(summary.endRoles, Role::Opaque))
      terms.forEachUnknown(iteration.survives, [&](SymbolId id) {
        summary.endRoles |= id == it.placeholder ? it.roles : Role::None;
      });
  summary.isIrregular |= iteration.survives == Never;
  return summary;
}

/// Gives the locals what they hold after any number of iterations.
void Walker::leave(const LoopSummary &summary, Guard entry) {
  for (const Carried &it : summary.carried) {
    Polynomial value =
        summary.trips ? it.first + it.stride * *summary.trips : Polynomial::unknown();
    if (value.isKnown()) {
      value = terms.convert(value, it.cell.type, it.cell.type);
    } else {
      Polynomial origin = isRecording ? terms.originOf(it.next) : Polynomial::unknown();
      value =
          terms.opaque(it.cell.type, (it.roles | (summary.endRoles & OwnToBlock)) & ~Role::Awaited,
                       origin.isKnown() ? terms.keep(origin) : nullptr);
    }
    locals.write(it.cell, value, entry);
  }
}

/// Walks the first iterations as they are.
void Walker::unroll(const LoopParts &parts, const LoopSummary &summary) {
  Guard entry = path;
  Guard left = jumps.leaves;
  Guard after = Never;
  unsigned run = ++clock;
  unsigned unsure = 0;
  for (unsigned number = 0;
       path != Never && unsure < UnsureIterations && !SureIterations.isPassedBy(number + 1);
       ++number) {
    Guard start = path;
    Iteration iteration = walkIteration(parts, run, Integer(number));
    if (number == 0 && parts.testsFirst && iteration.test != Never) {
      llvm::SaveAndRestore skipping(path, iteration.ends);
      order(summary.barrier, true);
    }
    after = joined(after, joined(iteration.ends, iteration.breaks));
    unsure += path != start ? 1 : 0;
  }
  if (path != Never) {
    order(summary.barrier, true);
    LoopSummary rest = summary;
    for (Carried &it : rest.carried)
      it.next = Polynomial::unknown();
    leave(rest, path);
  }
  path = jumps.leaves == left && !summary.leaveRoles ? entry : after;
}

/// The iterations that are surely reached, as far as the walk of one shows.
Guard Walker::domainOf(const Polynomial &counter, const Iteration &iteration,
                       const LoopParts &parts) {
  Symbols &symbols = terms.symbols();
  SymbolId id = *counter.symbol();
  Guard later = Always;
  for (Guard conjunct : conjunctsOf(iteration.survives)) {
    // Some data lets the loop go on.
    if (hasAny(conjunct->roles, Role::Data | Role::Awaited) &&
        !hasAny(conjunct->roles, Role::Index))
      continue;
    bool mentionsCounter = false;
    terms.forEachUnknown(conjunct, [&](SymbolId it) { mentionsCounter |= it == id; });
    if (!mentionsCounter) {
      later = guards.both(later, terms.certain(conjunct));
      continue;
    }
    const Polynomial &slack = conjunct->test.slack;
    Polynomial rise = slack.coefficientOf(id);
    Polynomial first = slack - rise * counter;
    bool isLinear = conjunct->kind == GuardNode::Kind::Test && first.isKnown();
    terms.forEachUnknown(first, [&](SymbolId it) { isLinear &= it != id; });
    terms.forEachUnknown(rise, [&](SymbolId it) { isLinear &= it != id; });
    Interval slope = terms.rangeOf(rise);
    Guard reached = Never;
    if (isLinear && conjunct->test.kind == Comparison::Kind::NotNegative) {
      if (slope.highest <= 0 && parts.testsFirst &&
          guards.given(conjunct, iteration.test) == Always)
        continue;
      reached = guards.both(slope.highest <= 0 ? Always : guards.test(BO_GE, first, 0),
                            slope.lowest >= 0 ? Always : guards.test(BO_GE, slack - rise, 0));
    } else if (isLinear && conjunct->test.kind == Comparison::Kind::NotZero &&
               (slope.lowest > 0 || slope.highest < 0)) {
      reached = guards.test(slope.lowest > 0 ? BO_LT : BO_GT, slack - rise, 0);
    } else {
      bool hasFlag = false;
      Guard once = guards.mapped(conjunct, [&](Guard it) {
        hasFlag |= it->weight > 1;
        return guards.test({it->test.kind, symbols.substitute(it->test.slack, id, 0)});
      });
      reached = hasFlag ? Never : guards.both(guards.test(BO_LE, counter, 1), once);
    }
    later = guards.both(later, terms.certain(reached));
  }
  return guards.either(guards.test(BO_LE, counter, 0), later);
}

/// Walks an iteration that stands for any. Where threads wait for each other, the next one follows.
void Walker::summarise(const LoopParts &parts, LoopSummary &summary) {
  Guard entry = path;
  bool hasRounds = summary.barrier >= Ordering::Kind::Meeting;
  Role own = hasRounds ? Role::Round : Role::Iteration;
  Polynomial counter = summary.lastIteration > 0
                           ? terms.add({.roles = own | Role::Index}, {0, summary.lastIteration})
                           : Polynomial();
  Guard isLater = guards.test(BO_GT, counter, 0);
  Locals::Checkpoint before = locals.checkpoint();
  for (const Carried &it : summary.carried) {
    Polynomial value = it.first + it.stride * counter;
    if (value.isKnown())
      value = terms.convert(value, it.cell.type, it.cell.type);
    else if (it.isNumber())
      value = terms.choice(isLater, terms.opaque(it.cell.type, it.roles | own), it.first);
    if (!value.isKnown())
      value = isLater == Never ? it.first : terms.opaque(it.cell.type, it.roles | own);
    locals.write(it.cell, value, entry);
  }

  unsigned run = ++clock;
  if (hasRounds)
    order(summary.barrier, true, isLater);
  Iteration iteration = walkIteration(parts, run, counter);
  if (counter.symbol())
    terms.find(counter)->domain = domainOf(counter, iteration, parts);
  for (Carried &it : summary.carried) {
    it.next = terms.originOf(locals.read(it.cell, path == Never ? entry : path));
    if (counter.symbol() && it.next.isKnown())
      it.next = terms.symbols().substitute(it.next, *counter.symbol(), 0);
  }
  if (hasRounds) {
    // Nobody takes a loop that never runs for a missing barrier.
    if (parts.testsFirst && iteration.test != Never) {
      llvm::SaveAndRestore skipping(path, iteration.ends);
      order(summary.barrier, true);
    }
    walkIteration(parts, run, counter + 1, true);
    order(summary.barrier, true);
  }
  locals.rollBack(before);
  path = entry;
}

void Walker::walkLoop(const LoopParts &parts) {
  if (path == Never)
    return;
  Guard entry = path;
  // As macros have it.
  if (!parts.testsFirst && constantOf(*parts.test->IgnoreParenImpCasts()) == 0)
    return unroll(parts, {});
  LoopSummary summary = probe(parts);
  size_t firstNest = model.nests.size();
  strongest = std::max(strongest, summary.barrier);
  if (summary.isIrregular && isRecording) {
    unroll(parts, summary);
  } else {
    if (isRecording)
      summarise(parts, summary);
    leave(summary, entry);
    if (summary.leaveRoles) {
      jumps.leaves = joined(jumps.leaves, entry);
      Guard stays = guards.test(BO_NE, terms.opaque(context.BoolTy, *summary.leaveRoles), 0);
      path = summary.isEndless ? Never : guards.both(entry, stays);
    }
  }
  for (Nest &it : llvm::drop_begin(model.nests, firstNest))
    it.isDivergent |= hasAny(summary.endRoles, Role::Thread);
  // It may be a lock, or a barrier of the author's own.
  if (hasAny(summary.endRoles, Role::Awaited) && summary.barrier < Ordering::Kind::Block)
    path = guards.both(path, guards.test(BO_NE, terms.opaque(context.BoolTy), 0));
}

} // namespace clang::gputidy
