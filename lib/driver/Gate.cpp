#include "Gate.h"

#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/report/Words.h"

namespace clang::gputidy {

/// Why the row cannot be compared with the baseline; "" when it can, or is simply new.
static std::string obstacleFor(const KernelResources &row, const RecordedKernels &recorded,
                               const RecordedResources *before) {
  if (recorded.empty())
    return "the baseline has no figures; write it with --resources";
  if (!recorded.hasTarget(row.target))
    return "the baseline's figures are for another target than " + row.target;
  if (before && !row.isCompiled())
    return "the baseline has figures where this run has none";
  const Resources &now = row.resources;
  if (before &&
      (before->compiler != now.compiler || before->compilerVersion != now.compilerVersion))
    return "the baseline's figures are from another compiler, " + before->compiler + " (" +
           before->compilerVersion + ") and not " + now.compiler + " (" + now.compilerVersion +
           "); write it anew";
  return "";
}

std::vector<std::string> addRegressions(Baselines &baselines, const Project &project,
                                        Outcome &outcome) {
  std::map<std::string, size_t> obstacles;
  std::map<std::pair<std::string, unsigned>, Report> found;
  for (const SurveyedKernel &kernel : project.survey.kernels) {
    const KernelResources &row = kernel.row;
    const Baseline *baseline = baselines.baselineFor(row.place, project, outcome);
    if (!baseline)
      continue;
    const RecordedResources *before = baseline->kernels.find(row, *outcome.resources);
    if (std::string obstacle = obstacleFor(row, baseline->kernels, before); !obstacle.empty()) {
      ++obstacles[obstacle];
      continue;
    }
    std::string changes = before ? regressionsOf(row, *before) : "";
    const Report *draft = kernel.draftOf(RegressionCheck);
    if (changes.empty() || !draft)
      continue;
    std::string message = "'" + row.fullName() + "' got worse on " + row.target + ": " + changes +
                          " (" + row.resources.compiler + ")";
    auto [entry, isNew] = found.try_emplace({row.place.file, row.place.offset}, *draft);
    Report &report = entry->second;
    report.waste = 1;
    if (isNew)
      report.message = message;
    else
      report.notes.push_back({report.place, message});
    if (!llvm::is_contained(report.targets, draft->targets.front()))
      report.targets.push_back(draft->targets.front());
  }
  llvm::move(llvm::make_second_range(found), std::back_inserter(outcome.reports));
  sortByPlace(outcome.reports);
  std::vector<std::string> notes;
  notes.reserve(obstacles.size());
  for (const auto &[obstacle, count] : obstacles)
    notes.push_back(counted(count, "kernel") + " not compared, as " + obstacle);
  return notes;
}

} // namespace clang::gputidy
