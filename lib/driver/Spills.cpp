#include "Spills.h"

#include "gpu-tidy/measure/Verdict.h"
#include "gpu-tidy/report/Words.h"

namespace clang::gputidy {
namespace {

constexpr size_t MostOthersNamed = 4;
/// For the ranking, in instructions: a store and a load, against a kernel that is large enough to
/// spill.
constexpr double SpillCost = 10;
constexpr double UsualKernelSize = 1000;

using Instances = std::vector<const SurveyedKernel *>;

bool spills(const SurveyedKernel *kernel) { return kernel->row.resources.spilledRegisters > 0U; }

std::string describe(const KernelResources &row) {
  const Resources &used = row.resources;
  bool isScalar = used.spilledScalarRegisters == used.spilledRegisters;
  std::string text = "'" + row.fullName() + "' spills " +
                     counted(*used.spilledRegisters, isScalar ? "scalar register" : "register") +
                     " on " + row.target;
  if (used.spillStoreBytes && used.spillLoadBytes)
    text += ", in " + counted(*used.spillStoreBytes, "byte") + " of stores and " +
            std::to_string(*used.spillLoadBytes) + " of loads";
  else if (used.scratchBytes > 0U)
    text += ", and each thread has " + counted(*used.scratchBytes, "byte") + " of scratch";
  return text + " (" + used.compiler + ")";
}

/// The fix that all instantiations, includers and targets propose, with all that they assume.
std::optional<Fix> agreedFix(const std::deque<Unit> &units, const Place &kernel) {
  std::optional<Fix> agreed;
  for (const Unit &unit : units)
    for (const FunctionReport &function : unit.report.functions) {
      if (!function.isKernel || function.isPattern || function.place.file != kernel.file ||
          function.place.offset != kernel.offset)
        continue;
      auto draft = std::ranges::find(function.drafts, SpillCheck, &Report::check);
      if (draft == function.drafts.end() || !draft->fix ||
          (agreed && agreed->edits != draft->fix->edits))
        return std::nullopt;
      if (!agreed || agreed->isSafe())
        agreed = draft->fix;
    }
  return agreed;
}

Report reportFor(const Instances &instances, const std::deque<Unit> &units) {
  const SurveyedKernel &worst = *instances.front();
  Report report = *worst.draftOf(SpillCheck);
  report.message = describe(worst.row);
  // Scalar registers spill into the lanes of a vector register, which costs little.
  if (worst.row.resources.spilledScalarRegisters == worst.row.resources.spilledRegisters) {
    report.severity = report.predicted = Severity::Remark;
    report.isError = false;
  }
  report.waste = SpillCost * *worst.row.resources.spilledRegisters /
                 (SpillCost * *worst.row.resources.spilledRegisters + UsualKernelSize);
  std::set<std::string> targets;
  size_t count = 0;
  for (const SurveyedKernel *kernel : llvm::make_filter_range(instances, spills)) {
    targets.insert(kernel->row.target.substr(0, kernel->row.target.find(':')));
    ++count;
    if (count > 1 && count <= MostOthersNamed + 1)
      report.notes.push_back({report.place, describe(kernel->row)});
  }
  if (count > MostOthersNamed + 1)
    report.notes.push_back(
        {report.place, "and " + std::to_string(count - MostOthersNamed - 1) + " more spill"});
  report.targets.assign(targets.begin(), targets.end());
  report.kernels = {{worst.unit->command.key(), worst.row.symbol, worst.row.fullName()}};
  report.fix = agreedFix(units, worst.row.place);
  return report;
}

} // namespace

std::vector<Report> findSpills(const KernelSurvey &survey, const std::deque<Unit> &units,
                               const RunOptions &options) {
  std::map<std::pair<std::string, unsigned>, Instances> byPlace;
  for (const SurveyedKernel &kernel : survey.kernels)
    if (kernel.row.isCompiled() && kernel.draftOf(SpillCheck))
      byPlace[{kernel.row.place.file, kernel.row.place.offset}].push_back(&kernel);
  std::erase_if(byPlace, [](const auto &it) { return llvm::none_of(it.second, spills); });

  std::vector<Report> reports;
  reports.reserve(byPlace.size());
  std::vector<const Report *> fixes;
  Instances tried;
  for (auto &[place, instances] : byPlace) {
    std::ranges::stable_partition(instances, spills);
    if (reports.emplace_back(reportFor(instances, units)).fix) {
      fixes.push_back(&reports.back());
      llvm::append_range(tried, instances);
    }
  }
  std::vector<KernelBuild> fixed = compileKernels(tried, fixes, options);
  auto after = fixed.begin();
  for (auto [report, instances] : llvm::zip(reports, llvm::make_second_range(byPlace))) {
    if (!report.fix)
      continue;
    std::vector<KernelChange> changes;
    for (const SurveyedKernel *kernel : instances)
      changes.emplace_back(compareSpills({kernel->build, *after++, kernel->row.target})).kernel =
          kernel->row.fullName();
    bool isAllMeasured = llvm::none_of(
        changes, [](const KernelChange &it) { return it.verdict == Verdict::NotMeasured; });
    report.measurement = combine(std::move(changes));
    report.measurement->kernels = instances.size();
    if (!isAllMeasured || !report.improves()) {
      report.notes.push_back({report.place, "it would not help to " + report.fix->title + ": " +
                                                report.measurement->reason});
      report.fix.reset();
      report.measurement.reset();
    }
  }
  return reports;
}

void refreshFix(Report &spill, const std::deque<Unit> &units) {
  std::optional<Place> place;
  for (const Unit &unit : units)
    for (const FunctionReport &function : unit.report.functions)
      if (function.place.file == spill.place.file &&
          llvm::any_of(function.compiled, [&](const KernelUse &it) {
            return it.symbol == spill.kernels.front().symbol;
          }))
        place = function.place;
  if (place)
    std::tie(spill.place.offset, spill.place.line) = std::tie(place->offset, place->line);
  if (spill.fix)
    spill.fix = place ? agreedFix(units, *place) : std::nullopt;
}

} // namespace clang::gputidy
