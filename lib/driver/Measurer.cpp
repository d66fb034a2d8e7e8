#include "Measurer.h"

#include "Workers.h"
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/measure/Verdict.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;

/// From as few files as possible, since each costs a parse, and spread over a file's kernels.
std::vector<KernelUse> sampleOf(ArrayRef<KernelUse> kernels, size_t most) {
  std::vector<KernelUse> sample;
  while (!kernels.empty() && sample.size() < most) {
    ArrayRef<KernelUse> ofFile =
        kernels.take_while([&](const KernelUse &it) { return it.unit == kernels.front().unit; });
    size_t wanted = std::min(ofFile.size(), most - sample.size());
    for (size_t index = 0; index < wanted; ++index)
      sample.push_back(ofFile[((2 * index) + 1) * ofFile.size() / (2 * wanted)]);
    kernels = kernels.drop_front(ofFile.size());
  }
  return sample;
}

/// The builds of one round, grouped so that one parse serves many kernels.
class Batches {
public:
  /// Where a result will be.
  struct Ticket {
    size_t batch = 0;
    size_t kernel = 0;
  };

  /// `fix` is null for the code as it is.
  Ticket add(const Unit &unit, const Report *fix, KernelRequest kernel) {
    const Command &command = unit.command;
    size_t index = 0;
    while (index < batches.size() && !admits(batches[index], command, fix))
      ++index;
    if (index == batches.size())
      admits(batches.emplace_back(Batch{{&command, unit.userFiles()}}), command, fix);
    std::vector<KernelRequest> &kernels = batches[index].request.kernels;
    auto same = llvm::find_if(kernels, [&](const KernelRequest &it) {
      return it.symbol == kernel.symbol && it.free == kernel.free;
    });
    if (same == kernels.end())
      same = kernels.insert(same, std::move(kernel));
    return {index, static_cast<size_t>(same - kernels.begin())};
  }

  void run(llvm::StringRef activity, const Overlay &overlay, const RunOptions &options) {
    runInWorkers(
        batches.size(), {options.jobs, options.timeLimit, options.isQuiet ? "" : activity},
        [&](size_t index) {
          return Archive::pack(
              buildWithFixes(batches[index].request, overlay, options.cacheFolder));
        },
        [&](size_t index, llvm::Expected<std::string> bytes) {
          Batch &batch = batches[index];
          if (llvm::Error error = unpackResult(std::move(bytes), batch.results))
            batch.results.assign(batch.request.kernels.size(),
                                 {.failure = llvm::toString(std::move(error))});
        });
  }

  const KernelBuild &operator[](Ticket ticket) const {
    return batches[ticket.batch].results[ticket.kernel];
  }

private:
  struct Batch {
    BuildRequest request;
    KernelClaims claims;
    std::vector<KernelBuild> results;
  };

  static bool admits(Batch &batch, const Command &command, const Report *fix) {
    std::vector<const Report *> &fixes = batch.request.fixes;
    if (batch.request.command != &command ||
        (!batch.request.kernels.empty() && fixes.empty() != !fix))
      return false;
    if (!fix || llvm::is_contained(fixes, fix))
      return true;
    if (llvm::any_of(fixes, [&](const Report *it) { return fixesConflict(*it, *fix); }) ||
        !batch.claims.claim(*fix))
      return false;
    fixes.push_back(fix);
    return true;
  }

  std::vector<Batch> batches;
};

/// One fix in one kernel.
struct Trial {
  Report *report;
  KernelUse kernel;
  const Unit *unit;
  Batches::Ticket original;
  /// Built again where the fix is about unrolling, which the original's rolled build forbids.
  std::optional<Batches::Ticket> before;
  std::optional<Batches::Ticket> after;
};

unsigned bytesPerIteration(const LoopId &loop, const KernelBuild &build) {
  auto found = llvm::find_if(build.loops, [&](const MachineLoop &it) { return it.source == loop; });
  return found == build.loops.end() ? 0 : found->bytes;
}

} // namespace

bool KernelClaims::claim(const Report &report) {
  if (llvm::any_of(report.kernels, [&](const KernelUse &it) { return kernels.contains(it); }))
    return false;
  kernels.insert(report.kernels.begin(), report.kernels.end());
  return true;
}

void measureFixes(ArrayRef<Report *> reports, const Project &project, const Overlay &overlay,
                  const RunOptions &options) {
  std::map<std::string, const Unit *> units;
  for (const Unit &unit : project.units)
    units[unit.command.key()] = &unit;
  std::vector<Trial> trials;
  Batches originals;
  for (Report *report : reports) {
    // It was measured before it was offered.
    if (report->fix && report->fix->effect == Fix::Effect::LiftsRegisterCap)
      continue;
    if (report->fix && report->isBug()) {
      report->measurement = {.reason = "it mends a bug, whatever that costs"};
      continue;
    }
    report->measurement = {.reason = report->fix ? "no kernel in the linted files uses this code"
                                                 : "it has no fix"};
    if (report->fix)
      for (KernelUse &kernel : sampleOf(report->kernels, options.mostKernelsMeasured)) {
        const Unit *unit = units.at(kernel.unit);
        trials.push_back({report, kernel, unit,
                          originals.add(*unit, nullptr, {kernel.symbol, kernel.launches})});
      }
  }
  originals.run("Compiling", overlay, options);

  Batches variants;
  for (Trial &trial : trials) {
    const KernelBuild &original = originals[trial.original];
    if (!original.failure.empty())
      continue;
    LoopId reshaped = reshapedLoopOf(*trial.report);
    KernelRequest request{
        trial.kernel.symbol, trial.kernel.launches, original.sourceLoops(), {NewLoop, reshaped}};
    if (!reshaped.empty() && request.rolled.contains(reshaped))
      trial.before = variants.add(*trial.unit, nullptr, request);
    trial.after = variants.add(*trial.unit, trial.report, request);
  }
  variants.run("Measuring", overlay, options);

  std::map<Report *, std::vector<KernelChange>> changes;
  for (const Trial &trial : trials) {
    const KernelBuild &original = originals[trial.original];
    KernelChange change =
        compare(*trial.report,
                {trial.before ? variants[*trial.before] : original,
                 trial.after ? variants[*trial.after] : original, trial.unit->command.architecture,
                 bytesPerIteration(reshapedLoopOf(*trial.report), original)});
    change.kernel = trial.kernel.name;
    changes[trial.report].push_back(std::move(change));
  }
  for (auto &[report, ofReport] : changes) {
    report->measurement = combine(std::move(ofReport));
    report->measurement->kernels = report->kernels.size();
  }
}

} // namespace clang::gputidy
