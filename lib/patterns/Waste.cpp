#include "gpu-tidy/patterns/Waste.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/patterns/LaunchedCounts.h"
#include "gpu-tidy/patterns/RecordAccesses.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

/// For a loop whose count only a run knows.
constexpr Integer UsualTrips = 32;
constexpr Integer MostTrips = 4096;
/// Most of a library function's source is for cases that fold away.
constexpr unsigned MostCostOfLibraryCall = 20;
/// For a barrier, or an atomic in shared memory.
constexpr double WaitCost = 15;
constexpr unsigned CallersSearched = 4;
constexpr unsigned CallsSearched = 8;

static bool mayRepeat(const Stmt &node, const FunctionDecl &function, Program &program,
                      unsigned depth) {
  const SyntaxTree &tree = program.trees.of(function);
  for (const Stmt *outer = &node; outer; outer = tree.parentOf(*outer))
    if (loopBodyOf(*outer))
      return true;
  return !isKernel(function) && depth < CallersSearched &&
         llvm::any_of(
             program.calls.callsTo(function),
             [&](const Call &it) {
               return mayRepeat(*it.site.expr, *it.caller, program, depth + 1);
             });
}

bool mayRepeat(const Stmt &node, FunctionFacts &facts, Program &program) {
  return mayRepeat(node, facts.function, program, 0);
}

static bool isLibraryCall(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  return call && call->getDirectCallee() && isFromSystem(*call->getDirectCallee());
}

WorkProfile::WorkProfile(FunctionFacts &facts, Threads &threads) : facts(facts), threads(threads) {
  runs.reserve(facts.tree.nodes().size() + 1);
  for (const Stmt *node : facts.tree.nodes()) {
    const Stmt *parent = facts.tree.parentOf(*node);
    runs.push_back(parent ? runsOf(*parent) * runsForEachRunOf(*parent, *node) : 1);
    workBefore.push_back(workBefore.back() + workOf(*node));
  }
  // For a node that the tree lacks.
  runs.push_back(1);
}

double WorkProfile::runsForEachRunOf(const Stmt &parent, const Stmt &child) {
  if (const auto *branch = dyn_cast<IfStmt>(&parent);
      branch && branch->getCond() && (&child == branch->getThen() || &child == branch->getElse())) {
    if (auto outcome = integerConstantOf(*branch->getCond(), facts.context))
      return outcome->getBoolValue() == (&child == branch->getThen()) ? 1 : 0;
    // One with no `else` is usually a guard that nearly all threads pass.
    return branch->getElse() ? 0.5 : 1;
  }
  const Loop *loop = loopBodyOf(parent) ? facts.loops.around(child) : nullptr;
  if (!loop || loop->stmt != &parent)
    return 1;
  const TripCount &trips = facts.tripsOf(*loop);
  Integer count = trips.exact.value_or(std::min(trips.bound.value_or(UsualTrips), UsualTrips));
  return static_cast<double>(std::min(count, MostTrips));
}

/// Beyond that of the instruction itself.
double WorkProfile::costOf(const Access &access) {
  if (access.declared || access.origin.isLocal() || !(access.lvalue || access.pointer))
    return 0;
  Space space = likelySpaceOf(access, facts);
  if (hasAny(facts.effects.effectsAt(*access.at), Effect::Atomic))
    return space == Space::Shared ? WaitCost : TrafficCost;
  if (space != Space::Global)
    return 0;
  // A read that differs between the lanes counts as loaded itself.
  Variation variation =
      threads.uniformities.of(facts).of(access.lvalue ? *access.lvalue : *access.pointer);
  return variation.has(Variation::Loaded) ? TrafficCost : MemoryCost - 1;
}

double WorkProfile::workOf(const Stmt &node) {
  unsigned own = facts.effects.costOf(facts.tree.numberOf(node));
  double cost = own != 0 && isLibraryCall(node) ? std::min(own, MostCostOfLibraryCall) : own;
  for (const Access &access : facts.effects.accessesAt(node))
    cost += costOf(access);
  if (hasAny(facts.effects.effectsAt(node), Effect::Barrier))
    cost += WaitCost;
  return cost * runsOf(node);
}

/// Leaves out the statements of a block that end before the location.
static Stmt::const_child_range childrenFrom(SourceLocation location, const Stmt &parent,
                                            const SourceManager &sources) {
  const auto *block = dyn_cast<CompoundStmt>(&parent);
  if (!block)
    return parent.children();
  const auto *first = llvm::partition_point(block->body(), [&](const Stmt *it) {
    return sources.isBeforeInTranslationUnit(sources.getExpansionRange(it->getEndLoc()).getEnd(),
                                             location);
  });
  return {first, block->body_end()};
}

const Stmt &WorkProfile::nodeAt(SourceLocation location) const {
  const SourceManager &sources = facts.context.getSourceManager();
  location = sources.getExpansionLoc(location);
  const Stmt *innermost = facts.function.getBody();
  for (bool hasGoneDown = true; std::exchange(hasGoneDown, false);)
    for (const Stmt *child : childrenFrom(location, *innermost, sources))
      if (child && facts.tree.parentOf(*child) == innermost && child->getBeginLoc().isValid() &&
          sources.getExpansionRange(child->getSourceRange()).getAsRange().fullyContains(location)) {
        innermost = child;
        hasGoneDown = true;
        break;
      }
  return *innermost;
}

double WorkProfile::shareOfLoop(double cost, SourceLocation location) {
  const Loop *loop = facts.loops.around(nodeAt(location));
  if (!loop)
    return 0;
  double waste = cost * runsAt(location);
  return waste / (1 + waste + workBefore[loop->whole.end] - workBefore[loop->whole.begin]);
}

bool WorkProfile::isCheapReload(const Access &load) {
  // On AMD, one that nothing can change moves to the scalar unit, which is a real gain.
  if (threads.target.vendor == Dialect::Hip || !load.lvalue || load.writes ||
      !threads.waves.firstIn(facts).valuesOf(facts.values.addressOf(load), *load.at).isUniform())
    return false;
  if (!stridedLoops) {
    stridedLoops.emplace();
    for (const RecordAccesses &record : accessesBySpace(Space::Global, facts, threads))
      if (record.pattern.hasGaps && record.coveredBytes == record.pattern.size &&
          wastesSegments(record.pattern, threads.target))
        stridedLoops->insert(facts.loops.around(*record.members.front()->at));
  }
  const Loop *loop = facts.loops.around(*load.at);
  ArrayRef<Launch> launches = threads.program.launches.of(facts.function).all;
  return !loop || stridedLoops->contains(loop) ||
         (!launches.empty() && stridesByGrid(*loop, facts) &&
          llvm::none_of(launches, [](const Launch &it) { return it.grid[0].has_value(); }));
}

double WorkProfile::runsAt(SourceLocation location) {
  const Stmt *innermost = &nodeAt(location);
  // A finding at a loop's keyword is about its body.
  if (const Stmt *body = loopBodyOf(*innermost))
    return runsOf(*body);
  SampleWave &wave = threads.waves.firstIn(facts);
  double lanes =
      isa<Expr>(innermost) ? std::max<double>(wave.lanesAt(*innermost).count(), 1) : wave.lanes;
  return runsOf(*innermost) * lanes / wave.lanes;
}

WorkProfile &WorkProfiles::of(FunctionFacts &facts) {
  return known.try_emplace(&facts.function, facts, threads).first->second;
}

double WorkProfiles::shareOf(double waste, double work, FunctionFacts &facts, unsigned depth) {
  Program &program = threads.program;
  double own = waste / (work + waste);
  if (isKernel(facts.function) || program.callables.launchOf(facts.function))
    return own;
  // A file's kernels use only a part of the headers that it includes.
  const SourceManager &sources = facts.context.getSourceManager();
  if (!program.calls.kernels().empty() && !program.calls.runsInKernel(facts.function) &&
      !program.calls.isAddressTaken(facts.function) && !isa<CXXMethodDecl>(facts.function) &&
      !sources.isInMainFile(facts.function.getLocation()))
    return 0;
  // All of one caller's calls share the waste, and a fix.
  llvm::SmallMapVector<FunctionFacts *, SmallVector<const Stmt *>, CallersSearched> callers;
  for (const Call &call : program.calls.callsTo(facts.function).take_front(CallsSearched))
    if (depth < CallersSearched && program.calls.runsInKernel(*call.caller))
      if (FunctionFacts *caller = program.facts.of(*call.caller))
        callers[caller].push_back(call.site.expr);
  double largest = callers.empty() ? own / 2 : 0;
  for (const auto &[caller, calls] : callers) {
    WorkProfile &profile = of(*caller);
    double runs = 0;
    double rest = profile.total();
    for (const Stmt *call : calls) {
      runs += profile.runsOf(*call);
      rest -= profile.workOf(*call);
    }
    largest = std::max(largest, shareOf(waste * runs, rest + (work * runs), *caller, depth + 1));
  }
  return largest;
}

} // namespace clang::gputidy
