#include "gpu-tidy/patterns/Waste.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

/// For a loop whose count only a run knows.
constexpr Integer UsualTrips = 32;
constexpr Integer MostTrips = 4096;
/// Most of a library function's source is for cases that fold away.
constexpr unsigned MostCostOfLibraryCall = 40;
constexpr unsigned CallersSearched = 4;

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
  for (unsigned node = 0; node < facts.tree.nodes().size(); ++node)
    if (unsigned cost = facts.effects.costOf(node))
      total += (isLibraryCall(*facts.tree.nodes()[node]) ? std::min(cost, MostCostOfLibraryCall)
                                                         : cost) *
               runsIn(facts.loops.around(node));
}

double WorkProfile::runsIn(const Loop *loop) {
  if (!loop)
    return 1;
  const TripCount &trips = facts.tripsOf(*loop);
  Integer count = trips.exact.value_or(std::min(trips.bound.value_or(UsualTrips), UsualTrips));
  return static_cast<double>(std::min(count, MostTrips)) * runsIn(loop->parent);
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

double WorkProfile::runsAt(SourceLocation location) {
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
  // A finding at a loop's keyword is about its body.
  if (const Stmt *body = loopBodyOf(*innermost))
    return runsIn(facts.loops.around(*body));
  SampleWave &wave = threads.waves.firstIn(facts);
  double lanes =
      isa<Expr>(innermost) ? std::max<double>(wave.lanesAt(*innermost).count(), 1) : wave.lanes;
  return runsIn(facts.loops.around(*innermost)) * lanes / wave.lanes;
}

double WorkProfile::shareOf(double waste) const {
  // A helper is some part of its kernel.
  bool isWhole = isKernel(facts.function) || threads.program.callables.launchOf(facts.function);
  return waste / (total + waste) / (isWhole ? 1 : 2);
}

} // namespace clang::gputidy
