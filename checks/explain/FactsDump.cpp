#include "../support/LanePicture.h"
#include "../support/Reasons.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/checks/Explain.h"
#include "gpu-tidy/patterns/Hazards.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/threads/Divergence.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

namespace {

std::string print(const std::optional<Integer> &number) { return number ? toString(*number) : "?"; }

std::string print(const Extents &extents) {
  return print(extents[0]) + " x " + print(extents[1]) + " x " + print(extents[2]);
}

StringRef nameOf(KernelLaunches::Coverage coverage) {
  constexpr StringRef Names[] = {"there may be others", "all in this file", "all that there are"};
  return Names[llvm::to_underlying(coverage)];
}

StringRef nameOf(Space space) {
  constexpr StringRef Names[] = {"unknown", "private", "constant", "shared", "global"};
  return Names[llvm::to_underlying(space)];
}

StringRef nameOf(OptimizerModel::Unrolling unrolling) {
  constexpr StringRef Names[] = {"unlikely", "usual", "once its count is known", "certain"};
  return Names[llvm::to_underlying(unrolling)];
}

class FactsDump {
public:
  FactsDump(CheckContext &context, llvm::raw_ostream &out)
      : context(context), facts(context.facts), threads(context.threads),
        uniformity(threads.uniformities.of(facts)), out(out) {}

  void dump() {
    if (isKernel(facts.function)) {
      const KernelLaunches &launches = threads.program.launches.of(facts.function);
      out << "  launches: " << launches.all.size() << ", " << nameOf(launches.coverage) << '\n';
      for (const Launch &launch : launches.all)
        dump(launch);
    }
    out << "  sample: " << describe(threads.waves.firstIn(facts)) << '\n';
    for (const Loop &loop : facts.loops.all())
      dump(loop);
    for (const Access &access : facts.effects.accesses())
      if (!access.declared && isMemoryAccess(access, facts))
        dump(access);
    for (const Stmt *node : facts.tree.nodes())
      if (const auto *branch = dyn_cast<IfStmt>(node); branch && branch->getCond())
        start("branch", *branch) << uniformity.of(*branch->getCond()).print(facts.function) << '\n';
      else if (threads.barriers.mayWaitForBlock(*node))
        dumpBarrier(*cast<CallExpr>(node));
    for (const SearchRecord &record : context.hazards.in(facts.function).records)
      dump(record);
  }

private:
  unsigned lineOf(const Stmt &node) const {
    return facts.context.getSourceManager().getExpansionLineNumber(node.getBeginLoc());
  }

  llvm::raw_ostream &start(StringRef what, const Stmt &node) {
    return out << "  " << what << ", line " << lineOf(node) << ": ";
  }

  std::string text(const Polynomial &value) const {
    return value.isKnown() ? facts.symbols.print(value) : "?";
  }

  void dump(const Launch &launch) {
    start("launch", *launch.expr) << "grid " << print(launch.grid) << "; block "
                                  << print(launch.block) << "; dynamic shared bytes "
                                  << print(launch.dynamicSharedBytes);
    for (auto [parameter, argument] : llvm::zip(facts.function.parameters(), launch.arguments))
      if (argument.constant)
        out << "; " << parameter->getName() << " = " << toString(*argument.constant);
      else if (argument.allocation)
        out << "; " << parameter->getName() << " in allocation " << argument.allocation->getName();
    for (const Call &wrapper : launch.wrappers)
      out << "; called at line " << lineOf(*wrapper.site.expr);
    for (const Launch::Condition &condition : launch.conditions)
      out << "; the test at line " << lineOf(*condition.test)
          << (condition.holds ? " holds" : " fails");
    out << '\n';
  }

  void dump(const Loop &loop) {
    const TripCount &trips = facts.tripsOf(loop);
    start("loop", *loop.stmt) << "count " << print(trips.exact) << "; at most "
                              << print(trips.bound);
    if (!trips.exact)
      out << "; " << describeInexact(loop, trips);
    for (const Induction &it : facts.inductions.of(loop))
      out << "; " << it.variable->getName() << " from " << text(it.start) << " by " << text(it.step)
          << (it.mayWrap ? ", may wrap" : "");
    out << "; size " << toString(context.optimizer.sizeOfIteration(loop)) << "; unrolling "
        << nameOf(context.optimizer.unrollingOf(loop)) << '\n';
  }

  void dump(const Access &access) {
    StringRef writing = access.reads ? "update" : "write";
    start(access.writes ? writing : "read", access.spelling())
        << context.quote(access.spelling()) << "; "
        << nameOf(facts.objects.likelySpaceOf(access.origin)) << " memory; byte "
        << text(facts.values.addressOf(access)) << '\n';
  }

  void dump(const SearchRecord &record) {
    constexpr StringRef Verdicts[] = {"proved apart", "unknown", "they race"};
    out << "  races, in " << record.scenario << ":\n";
    for (const PairVerdict &pair : record.pairs)
      out << "    " << context.quote(*pair.first) << ", line " << lineOf(*pair.first) << ", and "
          << context.quote(*pair.later) << ", line " << lineOf(*pair.later) << ": "
          << Verdicts[llvm::to_underlying(pair.kind)] << '\n';
    for (const Expr *stray : record.strays)
      out << "    " << context.quote(*stray) << ", line " << lineOf(*stray)
          << ": unknown, as is the memory that it lies in\n";
  }

  void dumpBarrier(const CallExpr &call) {
    Variation reaching = uniformity.ofReaching(*facts.flow.positionOf(call).block);
    start("barrier", call) << "the way to it: " << reaching.print(facts.function);
    if (auto divergence = divergenceAt(call, facts, threads))
      out << "; the threads part at line " << lineOf(*divergence->condition);
    out << '\n';
  }

  CheckContext &context;
  FunctionFacts &facts;
  Threads &threads;
  Uniformity &uniformity;
  llvm::raw_ostream &out;
};

} // namespace

std::string dumpFacts(CheckContext &context, const LimitLog &log) {
  std::string text;
  llvm::raw_string_ostream out(text);
  FactsDump(context, out).dump();
  for (const Limit *limit : log.reached())
    out << "  gave up past " << limit->most << ' ' << limit->what << '\n';
  return text;
}

} // namespace clang::gputidy
