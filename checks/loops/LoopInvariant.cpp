#include "../fixes/HoistedValue.h"
#include "../support/Wording.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/patterns/LaunchedCounts.h"
#include "gpu-tidy/patterns/RecordAccesses.h"
#include "gpu-tidy/patterns/ViewAccesses.h"

namespace clang::gputidy {
namespace {

constexpr size_t MostFields = 64;

std::string describe(const Obstacle &obstacle, const CheckContext &context) {
  switch (obstacle.kind) {
  case Obstacle::Kind::Store:
    return describe(*obstacle.store, context) + " may alias it";
  case Obstacle::Kind::Call:
    return "the call " + context.quote(*obstacle.call) + " is not inlined";
  case Obstacle::Kind::Condition:
    return "it runs only under a condition, so it cannot be made early";
  }
}

class LoopInvariantCheck {
public:
  explicit LoopInvariantCheck(CheckContext &context)
      : context(context), facts(context.facts), invariance(facts) {}

  void run() {
    std::vector<InvariantValue> found = findInvariantValues(facts, invariance);
    for (ArrayRef<InvariantValue> rest = found; !rest.empty();)
      if (const InvariantValue &invariant = rest.consume_front();
          !covered.contains(invariant.value))
        report(invariant, rest.take_front(MostFields));
    for (const Access &load : facts.effects.accesses())
      if (const Access *store = rivalOfLoadInView(load, facts);
          store && llvm::none_of(found, [&](const InvariantValue &it) {
            return facts.tree.contains(*it.value, *load.lvalue);
          }))
        context.report({.range = load.lvalue->getSourceRange(),
                        .severity = Severity::Warning,
                        .message = context.quote(*load.lvalue) +
                                   " is loaded again on every iteration of the loop: " +
                                   describe(*store, context) + " may alias it",
                        .notes = {noteAt(*store)}});
  }

private:
  std::optional<Fix> fixFor(ArrayRef<InvariantValue> group, const Loop &loop) {
    return hoistedValuesFix(group, loop, invariance, context);
  }

  /// A record's fields share wide loads, so only moving all of them saves any. Returns how many
  /// more the finding's fix then covers.
  size_t joinFellowFields(const InvariantValue &first, ArrayRef<InvariantValue> later,
                          Finding &finding) {
    const Access *load = facts.effects.accessOf(*first.value);
    if (!finding.fix || !load || !isa<MemberExpr>(first.value))
      return 0;
    std::vector<InvariantValue> group = {first};
    for (const InvariantValue &other : later)
      if (const Access *read = facts.effects.accessOf(*other.value);
          read && !covered.contains(other.value) && areFellowFields(*load, *read, facts) &&
          other.motionOutOf(*first.loop, invariance) &&
          !isOneOfManyBranches(*other.value, *first.loop, facts.tree) && fixFor(other, *first.loop))
        group.push_back(other);
    auto joint = group.size() > 1 ? fixFor(group, *first.loop) : std::nullopt;
    if (!joint)
      return 0;
    finding.fix = joint;
    for (const InvariantValue &member : group)
      covered.insert(member.value);
    return group.size() - 1;
  }

  /// Falls back on inner loops, which need fewer guards, and leaves `loop` at the one chosen.
  std::optional<Fix> bestFix(InvariantValue &invariant) {
    SmallVector<const Loop *> choices;
    for (const Loop *loop = facts.loops.around(*invariant.value); loop != invariant.loop->parent;
         loop = loop->parent)
      if (facts.tripsOf(*loop).bound.value_or(2) > 1)
        choices.push_back(loop);
    for (const Loop *loop : llvm::reverse(choices))
      if (auto fix = fixFor(invariant, *loop)) {
        invariant.loop = loop;
        return fix;
      }
    return std::nullopt;
  }

  /// It only loads, from a cache, or from shared memory where a condition already spares it.
  bool isCheap(const Expr &value, const Obstacle &obstacle) {
    return obstacle.kind != Obstacle::Kind::Call &&
           !hasAny(facts.effects.effectsIn(value), Effect::Costly) &&
           llvm::all_of(facts.effects.accessesIn(value), [&](const Access &it) {
             return it.origin.isLocal() || context.work.of(facts).isCheapReload(it) ||
                    (obstacle.kind == Obstacle::Kind::Condition &&
                     likelySpaceOf(it, facts) == Space::Shared);
           });
  }

  void report(InvariantValue invariant, ArrayRef<InvariantValue> later) {
    const Expr &value = *invariant.value;
    Finding finding{.range = value.getSourceRange(), .fix = bestFix(invariant)};
    auto obstacle = obstacleTo(invariant, invariance, facts);
    if (isSeldomNeeded(invariant, facts.tree) || (!obstacle && isBookkeeping(value, facts)))
      return;
    const Access *definition = invariant.definition;
    std::string subject = definition ? "'" + definition->origin.name() + "'" : context.quote(value);
    size_t fellows = joinFellowFields(invariant, later, finding);
    finding.cost *= static_cast<double>(1 + fellows + invariant.repeats.size());
    std::string loop = describe(*invariant.loop, value, context) + describeFellows(fellows);
    if (obstacle) {
      const Loop *innermost = facts.loops.around(value);
      if ((!innermost || !isCoveredByLaunch(*innermost, facts, context.threads.program)) &&
          !isCheap(value, *obstacle))
        finding.severity = Severity::Warning;
      finding.message = subject + " is loaded again on every iteration of " + loop + ": " +
                        describe(*obstacle, context);
      if (obstacle->store)
        finding.notes.push_back(noteAt(*obstacle->store));
    } else {
      finding.message = subject + " is the same on every iteration of " + loop;
    }
    if (definition)
      finding.range.setBegin(definition->declared ? definition->declared->getLocation()
                                                  : definition->at->getBeginLoc());
    context.report(std::move(finding));
  }

  CheckContext &context;
  FunctionFacts &facts;
  Invariance invariance;
  llvm::SmallPtrSet<const Expr *, 4> covered;
};

void run(CheckContext &context) { LoopInvariantCheck(context).run(); }

} // namespace

extern const CheckInfo LoopInvariant = {
    .name = "gpu-loop-invariant",
    .category = Category::Performance,
    .summary = "a load or costly expression that is the same on every iteration",
    .run = run,
    .leastWaste = 0.05,
    .weighsInLoop = true};

} // namespace clang::gputidy
