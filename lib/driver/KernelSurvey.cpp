#include "KernelSurvey.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {
namespace {

/// By file, offset and target.
using KernelKey = std::tuple<std::string, unsigned, std::string>;

struct Instances {
  /// Each includer of a header may build it with other macros.
  std::map<std::string, std::vector<SurveyedKernel>> bySymbol;
  /// Stands in if none can be compiled.
  std::optional<KernelResources> unseen;
};

KernelResources rowFor(const FunctionReport &function, const Unit &unit) {
  return {.place = function.place,
          .name = function.name,
          .instance = function.instance,
          .target = unit.command.architecture};
}

void add(const FunctionReport &function, const Unit &unit, Instances &instances) {
  if (function.compiled.empty() && (!instances.unseen || !function.whySkipped.empty())) {
    instances.unseen = rowFor(function, unit);
    instances.unseen->reason = function.whySkipped.empty()
                                   ? "nothing in the run instantiates it"
                                   : "it was skipped: " + function.whySkipped;
  }
  for (const KernelUse &use : function.compiled) {
    std::vector<SurveyedKernel> &copies = instances.bySymbol[use.symbol];
    if (copies.empty() || copies.back().unit != &unit)
      copies.push_back(
          {rowFor(function, unit), &unit, {use.symbol, use.launches}, {}, function.drafts});
    copies.back().row.symbol = use.symbol;
  }
}

/// One row for each instantiation: its worst copy, or of equal ones the one with a launch in sight.
void keepWorstCopies(std::vector<SurveyedKernel> &kernels) {
  std::ranges::stable_partition(
      kernels, [](const SurveyedKernel &it) { return it.request.launches.front().isKnown(); });
  std::ranges::stable_sort(kernels, isWorse, &SurveyedKernel::row);
  std::set<std::pair<KernelKey, std::string>> seen;
  llvm::erase_if(kernels, [&](const SurveyedKernel &it) {
    return !seen.emplace(KernelKey(it.row.place.file, it.row.place.offset, it.row.target),
                         it.row.symbol)
                .second;
  });
}

} // namespace

const Report *SurveyedKernel::draftOf(llvm::StringRef check) const {
  auto found = std::ranges::find(drafts, check, &Report::check);
  return found == drafts.end() ? nullptr : &*found;
}

std::vector<KernelBuild> compileKernels(llvm::ArrayRef<const SurveyedKernel *> kernels,
                                        llvm::ArrayRef<const Report *> fixes,
                                        const RunOptions &options) {
  llvm::MapVector<const Unit *, std::vector<size_t>> byUnit;
  for (auto [index, kernel] : llvm::enumerate(kernels))
    byUnit[kernel->unit].push_back(index);
  std::vector<Compilation> compilations;
  for (const auto &[unit, indices] : byUnit) {
    Compilation &compilation = compilations.emplace_back(unit);
    for (size_t index : indices)
      compilation.kernels.push_back(kernels[index]->request);
    llvm::copy_if(fixes, std::back_inserter(compilation.fixes),
                  [&](const Report *it) { return unit->report.includes(it->fixFile); });
  }
  compileAll(compilations, fixes.empty() ? "Compiling" : "Measuring", options);
  std::vector<KernelBuild> builds(kernels.size());
  for (auto [entry, compilation] : llvm::zip(byUnit, compilations))
    for (auto [index, build] : llvm::zip(entry.second, compilation.builds))
      builds[index] = std::move(build);
  return builds;
}

KernelSurvey KernelSurvey::take(const std::deque<Unit> &units,
                                llvm::function_ref<bool(const std::string &)> isWanted,
                                const RunOptions &options) {
  std::map<KernelKey, Instances> all;
  for (const Unit &unit : units)
    for (const FunctionReport &function : unit.report.functions)
      if (function.isKernel && isWanted(function.place.file))
        add(function, unit,
            all[{function.place.file, function.place.offset, unit.command.architecture}]);

  KernelSurvey survey;
  std::vector<SurveyedKernel> unseen;
  for (auto &[key, instances] : all) {
    auto chosen = llvm::to_vector<0>(llvm::make_second_range(instances.bySymbol));
    // By a hash, the choice is spread out, and a new instantiation hardly changes it.
    std::ranges::sort(chosen, {},
                      [](const auto &it) { return llvm::xxh3_64bits(it.front().row.symbol); });
    size_t kept = std::min<size_t>(chosen.size(), options.mostInstantiations);
    survey.leftOut += chosen.size() - kept;
    chosen.truncate(kept);
    std::ranges::stable_sort(chosen, {}, [](const auto &it) { return it.front().row.instance; });
    for (std::vector<SurveyedKernel> &copies : chosen)
      llvm::move(copies, std::back_inserter(survey.kernels));
    if (kept == 0)
      unseen.push_back({*instances.unseen});
  }
  std::vector<KernelBuild> builds = compileKernels(
      llvm::to_vector(llvm::make_pointer_range(std::as_const(survey.kernels))), {}, options);
  for (auto [kernel, build] : llvm::zip(survey.kernels, builds)) {
    std::tie(kernel.row.reason, kernel.row.resources, kernel.row.occupancy) =
        std::tie(build.failure, build.resources, build.occupancy);
    kernel.build = std::move(build);
  }
  keepWorstCopies(survey.kernels);
  llvm::move(unseen, std::back_inserter(survey.kernels));
  return survey;
}

} // namespace clang::gputidy
