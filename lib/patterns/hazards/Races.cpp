#include "BarrierPlace.h"
#include "RaceClaims.h"
#include "Testimony.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

constexpr Limit Partners{48, "earlier accesses that one is compared with"};
constexpr Limit Pairs{20'000, "pairs of accesses in one kernel"};
constexpr Limit Races{32, "races in one kernel"};

unsigned depthOf(const Nest *nest) { return nest ? nest->depth : 0; }

/// The outermost loop in different iterations of which the two lie, as each of them sees it.
std::pair<const Nest *, const Nest *> partingOf(const Nest *a, const Nest *b,
                                                llvm::function_ref<bool(const Nest &)> differs) {
  std::pair<const Nest *, const Nest *> parting;
  while (a && b) {
    unsigned depth = std::max(a->depth, b->depth);
    if (a->depth == b->depth && !a->callee && a->run == b->run && (a != b || differs(*a)))
      parting = {a, b};
    a = a->depth == depth ? a->outer : a;
    b = b->depth == depth ? b->outer : b;
  }
  return parting;
}

/// The innermost of the second iterations that it lies in.
const Nest *followingOf(const Nest *nest) {
  while (nest && !nest->isFollowing)
    nest = nest->outer;
  return nest;
}

/// Both lie in one second iteration, so the first iteration has the same pair.
bool isRepeated(const Touch &first, const Touch &later) {
  const Nest *own = first.nest;
  for (const Nest *it = followingOf(later.nest); it; it = followingOf(it->outer)) {
    while (depthOf(own) > it->depth)
      own = own->outer;
    if (own == it)
      return true;
  }
  return false;
}

bool isPlainWrite(const Touch &touch) { return touch.writes && !touch.isAtomic; }

class RaceSearch {
public:
  RaceSearch(Inquiry &inquiry, std::vector<PairVerdict> *verdicts)
      : inquiry(inquiry), model(*inquiry.model), terms(inquiry.terms), guards(inquiry.guards),
        verdicts(verdicts), inBlock(inquiry, ThreadPair::Blocks::Same),
        inGrid(inquiry, ThreadPair::Blocks::Different), auditor(terms) {}

  std::vector<Race> run() {
    bool hasFence = llvm::any_of(
        model.orderings, [](const Ordering &it) { return it.kind == Ordering::Kind::Fence; });
    for (const Touch &touch : model.touches) {
      Space space = touch.object->space;
      if (space != Space::Shared && space != Space::Global)
        continue;
      // The author synchronises these by hand.
      if (touch.isVolatile && (space == Space::Global || hasFence))
        continue;
      History &history = histories[touch.object];
      history.all.push_back(&touch);
      if (isPlainWrite(touch))
        history.writes.push_back(&touch);
      compare(touch, isPlainWrite(touch) ? history.all : history.writes);
    }
    std::vector<Race> races;
    for (Found &it : found)
      if (!it.race.isRemark || llvm::none_of(found, [&](const Found &other) {
            return !other.race.isRemark && covers(other, *it.first, *it.later);
          }))
        races.push_back(it.race);
    return races;
  }

private:
  struct History {
    std::vector<const Touch *> all;
    std::vector<const Touch *> writes;
  };
  struct Found {
    Race race;
    const Touch *first;
    const Touch *later;
    unsigned horizon;
  };

  bool isCommon(const MemoryObject &object, Role own) {
    return !object.symbol || !hasAny(terms.rolesOf(*object.symbol), own);
  }

  void compare(const Touch &later, ArrayRef<const Touch *> earlier) {
    if (earlier.empty() || !isCommon(*later.object, OwnToThread))
      return;
    unsigned horizon = inBlock.horizonOf(later);
    unsigned gridHorizon = later.object->space == Space::Global &&
                                   inGrid.pair.areDistinct != Never &&
                                   isCommon(*later.object, OwnToBlock) && !followingOf(later.nest)
                               ? inGrid.horizonOf(later)
                               : later.order;
    size_t partners = 0;
    for (const Touch *first : llvm::reverse(earlier)) {
      if (first->order <= std::min(horizon, gridHorizon) || Partners.isPassedBy(++partners) ||
          Pairs.isPassedBy(++pairs) || Races.isPassedBy(found.size() + 1))
        return;
      SmallVector<RaceClaims *, 2> ways;
      if (first->order > horizon && !isRepeated(*first, later))
        ways.push_back(&inBlock);
      if (first->order > gridHorizon && !followingOf(first->nest))
        ways.push_back(&inGrid);
      bool isRacing = false;
      for (RaceClaims *claims : ways)
        isRacing |= examine(*first, later, *claims, horizon);
      if (verdicts && !ways.empty())
        record(*first, later, ways, isRacing);
    }
  }

  void record(const Touch &first, const Touch &later, ArrayRef<RaceClaims *> ways, bool isRacing) {
    using Kind = PairVerdict::Kind;
    Kind kind = isRacing ? Kind::Racing : Kind::Apart;
    for (RaceClaims *claims : ways)
      if (!isRacing && !auditor.find(claims->possible(first, later)).isImpossible)
        kind = Kind::Unknown;
    auto [entry, isNew] = recorded.try_emplace({first.expr, later.expr}, verdicts->size());
    if (isNew)
      verdicts->push_back({first.expr, later.expr});
    (*verdicts)[entry->second].kind = std::max((*verdicts)[entry->second].kind, kind);
  }

  static bool areOnOneLine(const Touch &a, const Touch &b) {
    const SourceManager &sources = a.function->getASTContext().getSourceManager();
    return a.function == b.function && sources.getExpansionLineNumber(a.expr->getBeginLoc()) ==
                                           sources.getExpansionLineNumber(b.expr->getBeginLoc());
  }

  /// Steps such as `s[t] += s[t + 8]` in a row, each of which races with itself.
  static bool isNextStep(const Found &known, const Touch &first, const Touch &later) {
    return later.object == known.later->object && later.nest == known.later->nest &&
           later.function == known.later->function && later.writes && !first.writes &&
           known.later->writes && !known.first->writes && areOnOneLine(first, later) &&
           areOnOneLine(*known.first, *known.later);
  }

  /// The barrier that one lacks would order these too, or they are a part of the same exchange.
  bool covers(const Found &known, const Touch &first, const Touch &later) {
    if (known.first != known.later && first.order < known.later->order &&
        known.later->order <= later.order && known.race.reach != Race::Reach::Grid)
      return true;
    return isNextStep(known, first, later) || later.expr == known.later->expr ||
           later.expr == known.first->expr || (first.expr == known.first->expr && first.writes) ||
           (later.object == known.later->object && inBlock.horizonOf(later) == known.horizon);
  }

  /// One stretch of code relies on `volatile` and a wave's lock step, whichever arrays it takes.
  static bool isSameLockStep(const Found &known, const Touch &later, Race::Reach reach,
                             unsigned horizon) {
    return reach == Race::Reach::Wave && known.race.reach == reach && horizon == known.horizon &&
           later.isVolatile && known.later->isVolatile && later.function == known.later->function;
  }

  bool examine(const Touch &first, const Touch &later, RaceClaims &claims, unsigned horizon) {
    Guard claim = claims.sure(first, later);
    if (!inquiry.prover.find(claim).witness)
      return false;
    Race::Reach reach = Race::Reach::Grid;
    if (&claims == &inBlock) {
      Guard across = guards.both(claim, guards.negated(claims.pair.areInOneWave));
      reach = inquiry.prover.find(across).witness ? Race::Reach::Block : Race::Reach::Wave;
      claim = reach == Race::Reach::Block ? across : claim;
    }
    bool isRemark = reach == Race::Reach::Wave && model.target.vendor == Dialect::Hip;
    for (Found &known : found)
      if ((isRemark || !known.race.isRemark) &&
          (covers(known, first, later) || isSameLockStep(known, later, reach, horizon))) {
        // A barrier for one wave would not be enough.
        if (known.race.reach == Race::Reach::Wave && reach == Race::Reach::Block)
          known.race.reach = reach;
        if (later.expr != known.race.other.expr)
          addFellow(known.race, later.expr);
        return true;
      }
    Race race = describe(first, later, claims.pair, claim, reach);
    race.isRemark = isRemark;
    found.push_back({std::move(race), &first, &later, horizon});
    return true;
  }

  /// What makes a witness easy to check by eye.
  SmallVector<Guard> wishesFor(const Touch &later, ThreadPair &pair) {
    SmallVector<Guard> wishes;
    for (const Nest *nest = later.nest; nest; nest = nest->outer)
      if (terms.has(nest->iteration, Role::Iteration))
        wishes.push_back(guards.test(BO_EQ, nest->iteration, pair.second(nest->iteration)));
    for (const Polynomial &block : model.block)
      wishes.push_back(guards.test(BO_LE, block + pair.second(block),
                                   pair.blocks == ThreadPair::Blocks::Same ? 0 : 1));
    for (SymbolId id : unknownsIn(later.offset, Role::Argument, terms))
      wishes.push_back(guards.test(BO_GT, Polynomial::of(id), 0));
    return wishes;
  }

  Race describe(const Touch &first, const Touch &later, ThreadPair &pair, Guard claim,
                Race::Reach reach) {
    Witness witness = *inquiry.prover.findPreferring(claim, wishesFor(later, pair));
    Testimony one(model, witness);
    Testimony two(model, witness, &pair);
    bool namesBlock = reach == Race::Reach::Grid;
    auto [firstLoop, laterLoop] = partingOf(first.nest, later.nest, [&](const Nest &it) {
      return !namesBlock && one.valueOf(it.iteration) != two.valueOf(it.iteration);
    });
    std::array sides = {one.of(first, namesBlock, firstLoop), two.of(later, namesBlock, laterLoop)};
    bool isReversed =
        firstLoop && one.valueOf(firstLoop->iteration) > two.valueOf(laterLoop->iteration);
    if (isReversed)
      std::swap(sides[0], sides[1]);

    Race race;
    race.reach = reach;
    race.values = one.argumentsIn(claim, later.offset);
    if (const auto &block = model.scenario.block; inquiry.guessed[1] || inquiry.guessed[2])
      race.values +=
          llvm::formatv(" (assuming a block of {0} x {1} x {2})", block[0], block[1], block[2]);
    race.crossesIterations = firstLoop != nullptr;
    if (later.object->space == Space::Shared)
      race.memory = later.object->isDynamic ? Race::Memory::Dynamic : Race::Memory::Static;
    if (sides[0].writes && sides[1].writes)
      race.kind = &first == &later && first.reads ? Race::Kind::Update : Race::Kind::TwoWrites;
    else
      race.kind = sides[0].writes ? Race::Kind::EarlyRead : Race::Kind::EarlyOverwrite;
    race.isReportedFirst = race.crossesIterations && !sides[1].writes;
    race.deed = std::move(sides[race.isReportedFirst ? 0 : 1]);
    race.other = std::move(sides[race.isReportedFirst ? 1 : 0]);

    // Two plain stores more likely have a wrong index than a missing barrier.
    if (later.object->space == Space::Shared && (first.reads || later.reads) &&
        (!firstLoop || firstLoop != laterLoop))
      if (const Seam *seam = barrierPlaceFor(first, later, *race.deed.function, model)) {
        race.barrierPlace = seam->statement;
        race.isBarrierAfter = seam->isAfter;
      }
    return race;
  }

  Inquiry &inquiry;
  KernelModel &model;
  Terms &terms;
  Guards &guards;
  std::vector<PairVerdict> *verdicts;
  RaceClaims inBlock;
  RaceClaims inGrid;
  /// It has its own budget, so that keeping verdicts changes no finding.
  Prover auditor;
  llvm::DenseMap<const MemoryObject *, History> histories;
  llvm::DenseMap<std::pair<const Expr *, const Expr *>, size_t> recorded;
  std::vector<Found> found;
  size_t pairs = 0;
};

} // namespace

std::vector<Race> findRaces(Inquiry &inquiry, std::vector<PairVerdict> *verdicts) {
  return RaceSearch(inquiry, verdicts).run();
}

} // namespace clang::gputidy
