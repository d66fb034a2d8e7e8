#include "../fixes/JoinedAccess.h"
#include "../support/Wording.h"

#include "gpu-tidy/patterns/ViewAccesses.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Member = Neighbours::Member;

/// Saving one access is lost in code of more instructions than this.
constexpr Integer MostInstructionsPerSaving = 100;

void report(const Neighbours &group, CheckContext &context) {
  const Member &first = *llvm::min_element(group.members, [](const Member &a, const Member &b) {
    return a.access->node < b.access->node;
  });
  Finding finding{.range = first.access->lvalue->getSourceRange(), .severity = Severity::Warning};
  finding.message = llvm::formatv(
      "{0} {1} of neighbouring elements, from {2}, could be one {3}-byte access", group.components,
      group.areStores() ? "stores" : "loads", context.quote(*group.lowest().lvalue),
      toString(group.components * group.elementSize));
  const Hazard *blocker = OptimizerModel::blockerAmong(group.hazards);
  bool isBlocked = blocker != nullptr;
  if (group.mayWrap) {
    finding.message += ": the optimizer keeps them apart, as their 32-bit unsigned index may wrap";
  } else if (isBlocked) {
    finding.message += ": " + describe(*blocker->write, context) + " between them may alias";
    finding.notes.push_back(noteAt(*blocker->write));
  } else {
    finding.severity = Severity::Remark;
  }
  if (context.optimizer.sizeAround(*first.access->at) >
      (group.components - 1) * MostInstructionsPerSaving)
    finding.severity = Severity::Remark;
  // NVIDIA's cache serves the second half, so a pair saves one instruction and no traffic.
  if (context.threads.target.vendor == Dialect::Cuda && group.components == 2 &&
      !mayRepeat(*first.access->at, context.facts, context.threads.program))
    finding.severity = Severity::Remark;
  finding.fix = joinedAccessFix(group, isBlocked, context);
  context.report(std::move(finding));
}

/// In bytes; 0 where it is not known.
Integer laneStepOf(const Neighbours &group, CheckContext &context) {
  const Access &lowest = group.lowest();
  return context.threads.waves.firstIn(context.facts)
      .plainStrideOf(context.facts.values.addressOf(lowest), *lowest.at)
      .value_or(0);
}

/// As in `in[t - 1] + in[t]`, where no address can be aligned in every lane.
bool overlapsNextLane(const Neighbours &group, CheckContext &context) {
  Integer step = laneStepOf(group, context);
  return step != 0 && magnitude(step) < group.components * group.elementSize;
}

/// As `p[2 * i - 1]` does, in an array that starts on one.
bool startsOffBoundary(const Neighbours &group, FunctionFacts &facts) {
  Integer bytes = group.components * group.elementSize;
  Polynomial address = facts.symbols.lowBitsOf(facts.values.addressOf(group.lowest()));
  return address.constantTerm() % bytes != 0 &&
         llvm::count_if(address.variablePart().terms(), [&](const Polynomial::Term &it) {
           return it.coefficient % bytes != 0;
         }) == 1;
}

/// Extents that are loaded again in each iteration seldom change, so only the counter is followed.
Polynomial stepByCounter(const Polynomial &address, const Loop &loop, FunctionFacts &facts) {
  Polynomial stride = facts.inductions.strideOf(address, loop);
  if (stride.isKnown())
    return stride;
  Polynomial now = facts.symbols.lowBitsOf(address);
  Polynomial next = now;
  for (const Induction &it : facts.inductions.of(loop))
    if (it.step.isKnown())
      next = facts.symbols.substitute(next, it.symbol, Polynomial::of(it.symbol) + it.step);
  return next - now;
}

/// NVIDIA's wide accesses have 2, 4, 8 or 16 bytes, and start at a multiple of that.
bool suitsNvidia(const Neighbours &group, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  Integer bytes = group.components * group.elementSize;
  const Loop *loop = facts.loops.around(*group.lowest().at);
  Polynomial stride =
      loop ? stepByCounter(facts.values.addressOf(group.lowest()), *loop, facts) : Polynomial();
  return llvm::isPowerOf2_32(group.components) && !startsOffBoundary(group, facts) &&
         stride.constant().value_or(0) % bytes == 0 && laneStepOf(group, context) % bytes == 0;
}

void run(CheckContext &context) {
  for (const Neighbours &group : findNeighbours(context.facts))
    if (!overlapsNextLane(group, context) &&
        (context.threads.target.vendor == Dialect::Hip || suitsNvidia(group, context)))
      report(group, context);
  for (ArrayRef<const Access *> run : findNeighboursInViews(context.facts))
    context.report(
        {.range = run.front()->lvalue->getSourceRange(),
         .message = llvm::formatv(
             "{0} {1} of neighbouring elements, from {2}, could be one wide access", run.size(),
             run.front()->writes ? "stores" : "loads", context.quote(*run.front()->lvalue))});
}

} // namespace

extern const CheckInfo AdjacentAccess = {
    .name = "gpu-adjacent-access",
    .category = Category::Performance,
    .summary = "neighbouring loads or stores that could be one wide access",
    .run = run,
    .leastWaste = 0.02};

} // namespace clang::gputidy
