#include "gpu-tidy/measure/Verdict.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {
namespace {

/// Smaller differences come and go with register allocation and scheduling.
constexpr double NoticeableShare = 0.05;
constexpr double NoticeableShareOfSlow = 0.02;
/// A memory or double-precision operation is worth this many further instructions.
constexpr double SlowOperationCost = 4;
constexpr double MostGrowthByUnrolling = 4;

LoopId idOf(const Place &loop) { return loopIdOf(loop.file, loop.line, loop.column); }

auto copiesOf(const LoopId &loop, const KernelBuild &build) {
  return llvm::make_filter_range(build.loops,
                                 [loop](const MachineLoop &it) { return it.source == loop; });
}

bool hasUnknownCount(const LoopId &loop, const KernelBuild &build) {
  return llvm::any_of(copiesOf(loop, build), [](const MachineLoop &it) { return it.trips == 0; });
}

std::optional<Counts> meanIterationOf(const LoopId &loop, const KernelBuild &build) {
  auto copies = llvm::to_vector(copiesOf(loop, build));
  Counts mean;
  for (const MachineLoop &copy : copies)
    mean.add(copy.counts, 1.0 / static_cast<double>(copies.size()));
  return copies.empty() ? std::nullopt : std::optional(mean);
}

/// The widest copy does the bulk of the work, and what it moves shows how many iterations that is.
std::optional<Counts> shareOfWidestCopy(const LoopId &loop, const KernelBuild &build,
                                        unsigned bytes) {
  auto copies = llvm::to_vector(copiesOf(loop, build));
  const auto *widest = llvm::max_element(
      copies, [](const MachineLoop &a, const MachineLoop &b) { return a.bytes < b.bytes; });
  if (widest == copies.end() || widest->bytes == 0 || bytes == 0)
    return std::nullopt;
  Counts share;
  share.add(widest->counts, static_cast<double>(bytes) / widest->bytes);
  return share;
}

struct Scope {
  unsigned line;
  Counts before;
  Counts after;
};

/// Innermost first. Empty when the two builds have nothing in common to count by.
std::vector<Scope> scopesOf(const Report &report, const BuildPair &builds) {
  std::vector<Scope> scopes;
  LoopId reshaped = reshapedLoopOf(report);
  std::set<LoopId> earlier = builds.before.sourceLoops();
  if (llvm::any_of(builds.after.loops, [&](const MachineLoop &it) {
        return it.trips == 0 && !it.source.empty() && it.source != reshaped &&
               !earlier.contains(it.source);
      }))
    return scopes;
  if (!reshaped.empty() &&
      (hasUnknownCount(reshaped, builds.before) || hasUnknownCount(reshaped, builds.after))) {
    auto before = shareOfWidestCopy(reshaped, builds.before, builds.bytesPerIteration);
    auto after = shareOfWidestCopy(reshaped, builds.after, builds.bytesPerIteration);
    if (before && after)
      scopes.push_back({report.loops.front().line, *before, *after});
    return scopes;
  }
  for (const Place &loop : report.loops) {
    auto before = meanIterationOf(idOf(loop), builds.before);
    auto after = meanIterationOf(idOf(loop), builds.after);
    if (before && after && idOf(loop) != reshaped)
      scopes.push_back({loop.line, *before, *after});
  }
  if (scopes.empty())
    scopes.push_back({0, builds.before.perThread, builds.after.perThread});
  return scopes;
}

double costOf(const Counts &counts) {
  return counts.instructions +
         (SlowOperationCost * (counts.memoryOperations + counts.doubleOperations));
}

using Judgement = std::pair<Verdict, llvm::StringRef>;

/// Whether `to` is noticeably cheaper than `from`, and in what.
std::optional<llvm::StringRef> savingBetween(const Counts &from, const Counts &to) {
  if (costOf(to) >= costOf(from))
    return std::nullopt;
  if (to.memoryOperations < (1 - NoticeableShareOfSlow) * from.memoryOperations)
    return "memory operations";
  if (to.doubleOperations < (1 - NoticeableShareOfSlow) * from.doubleOperations)
    return "double-precision operations";
  double saved = from.instructions - to.instructions;
  // A single instruction has to weigh twice as much.
  if (saved >= (saved < 2 ? 2 : 1) * NoticeableShare * from.instructions)
    return "instructions";
  return std::nullopt;
}

void judge(const Scope &scope, KernelChange &change) {
  change.loopLine = scope.line;
  for (auto [figures, counts] :
       {std::pair(&change.before, scope.before), std::pair(&change.after, scope.after)}) {
    figures->instructions = counts.instructions;
    figures->memoryOperations = counts.memoryOperations;
    figures->doubleOperations = counts.doubleOperations;
  }
  change.gain = std::max(0.0, 1 - (costOf(scope.after) / std::max(costOf(scope.before), 1.0)));
  change.verdict = Verdict::NoChange;
  change.reason = "the optimizer makes about the same of both";
  if (auto saving = savingBetween(scope.before, scope.after)) {
    change.verdict = Verdict::Improves;
    change.reason = "fewer " + saving->str();
  } else if (auto loss = savingBetween(scope.after, scope.before)) {
    change.verdict = Verdict::Regresses;
    change.reason = "more " + loss->str();
  }
}

std::optional<Judgement> judgeResources(const Report &report, const KernelChange &change) {
  const Figures &before = change.before;
  const Figures &after = change.after;
  if (after.occupancy && after.occupancy < before.occupancy)
    return Judgement(Verdict::Regresses, "occupancy is lost");
  if (before.scratchBytes && after.scratchBytes > before.scratchBytes)
    return Judgement(Verdict::Regresses, "more goes to scratch memory");
  if (report.fix->effect == Fix::Effect::ReshapesLoop && before.codeBytes &&
      after.codeBytes > MostGrowthByUnrolling * *before.codeBytes)
    return Judgement(Verdict::Regresses, "the code grows too much");
  if (report.fix->effect == Fix::Effect::RemovesConflicts)
    return Judgement(Verdict::Improves, "fewer bank conflicts, which these counts cannot show");
  if (change.verdict != Verdict::NoChange)
    return std::nullopt;
  if (after.scratchBytes && after.scratchBytes < before.scratchBytes)
    return Judgement(Verdict::Improves, "less goes to scratch memory");
  if (before.occupancy && after.occupancy > before.occupancy)
    return Judgement(Verdict::Improves, "occupancy rises");
  return std::nullopt;
}

KernelChange unjudged(const BuildPair &builds) {
  return {.architecture = builds.architecture.str(),
          .compiler = builds.before.resources.compiler,
          .countsPtx = builds.before.countsPtx,
          .before = builds.before.figures(builds.architecture),
          .after = builds.after.figures(builds.architecture),
          .reason = builds.before.failure.empty() ? builds.after.failure : builds.before.failure};
}

} // namespace

KernelChange compareSpills(const BuildPair &builds) {
  KernelChange change = unjudged(builds);
  auto before = change.before.spilledRegisters;
  auto after = change.after.spilledRegisters;
  if (!before || !after)
    return change;
  std::tie(change.verdict, change.reason) = Judgement(Verdict::NoChange, "it spills as before");
  if (*after > *before)
    std::tie(change.verdict, change.reason) = Judgement(Verdict::Regresses, "it spills more");
  if (*after < *before) {
    std::tie(change.verdict, change.reason) =
        Judgement(Verdict::Improves, *after == 0 ? "nothing spills" : "fewer registers spill");
    change.gain = 1 - (*after / *before);
  }
  return change;
}

LoopId reshapedLoopOf(const Report &report) {
  return report.fix->effect == Fix::Effect::ReshapesLoop && !report.loops.empty()
             ? idOf(report.loops.front())
             : "";
}

KernelChange compare(const Report &report, const BuildPair &builds) {
  KernelChange change = unjudged(builds);
  if (!change.reason.empty())
    return change;
  std::vector<Scope> scopes = scopesOf(report, builds);
  if (scopes.empty()) {
    change.reason = "the fix replaces a loop whose count is unknown, so no iteration compares";
    return change;
  }
  // The optimizer may get a value out of the inner loops, and no further.
  for (const Scope &scope : scopes) {
    judge(scope, change);
    if (change.verdict != Verdict::NoChange)
      break;
  }
  if (change.verdict == Verdict::NoChange)
    judge(scopes.front(), change);
  if (auto overruled = judgeResources(report, change))
    std::tie(change.verdict, change.reason) = *overruled;
  return change;
}

Measurement combine(std::vector<KernelChange> changes) {
  llvm::stable_sort(changes, [](const KernelChange &a, const KernelChange &b) {
    return std::pair(a.verdict, a.gain) > std::pair(b.verdict, b.gain);
  });
  Measurement measurement{changes.front().verdict, changes.front().reason};
  llvm::erase_if(changes,
                 [](const KernelChange &it) { return it.verdict == Verdict::NotMeasured; });
  measurement.changes = std::move(changes);
  return measurement;
}

} // namespace clang::gputidy
