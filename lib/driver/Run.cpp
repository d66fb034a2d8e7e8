#include "gpu-tidy/driver/Run.h"

#include "Acceptance.h"
#include "Fixer.h"
#include "Gate.h"
#include "Measurer.h"
#include "Notes.h"
#include "Stamp.h"
#include "gpu-tidy/driver/Saving.h"
#include "gpu-tidy/findings/Ranking.h"
#include "gpu-tidy/report/Diff.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

namespace clang::gputidy {
namespace {

void record(llvm::Error error, Outcome &outcome) {
  if (error)
    outcome.errors.push_back(llvm::toString(std::move(error)));
}

/// Where a patch's paths start: the nearest folder, from the working one up, with all its files.
std::string patchFolderOf(const Overlay &texts) {
  for (const std::string &folder : foldersAbove(joinPath(canonicalPath("."), "-")))
    if (llvm::none_of(llvm::make_first_range(texts), [&](const std::string &file) {
          return relativePath(file, folder).starts_with("../");
        }))
      return folder;
  return "/";
}

llvm::Error deliver(const std::string &file, llvm::StringRef fixed, llvm::StringRef patchFolder,
                    const Outcome &outcome, const RunOptions &options, ConfigSource &configs) {
  auto config = configs.configFor(file);
  if (!config)
    return config.takeError();
  auto text = formatChanges(file, outcome.textOf(file), fixed, (*config)->formatStyle);
  if (!text)
    return text.takeError();
  if (!options.printsDiff)
    return saveFixedFile(file, outcome.textOf(file), *text);
  llvm::outs() << unifiedDiff(relativePath(file, patchFolder), outcome.textOf(file), *text);
  return llvm::Error::success();
}

/// Returns the summary's line about it.
std::string fix(FixedFiles fixed, Outcome &outcome, const RunOptions &options,
                ConfigSource &configs) {
  for (const std::string &problem : fixed.problems)
    llvm::errs() << "gpu-tidy: " << printable(problem) << '\n';
  for (const auto &[place, assumptions] : fixed.assumptions)
    llvm::errs() << printable(outcome.nameOf(place.first) + ": note: the fixes in '" +
                              place.second + "' assume that " +
                              llvm::join(assumptions, ", and that "))
                 << '\n';
  std::string patchFolder = patchFolderOf(fixed.texts);
  if (options.printsDiff && patchFolder != canonicalPath("."))
    llvm::errs() << "gpu-tidy: note: apply the patch in " << printable(patchFolder) << '\n';
  size_t fixes = 0;
  size_t files = 0;
  for (const auto &[file, text] : fixed.texts) {
    llvm::Error error = deliver(file, text, patchFolder, outcome, options, configs);
    fixes += error ? 0 : fixed.counts[file];
    files += error ? 0 : 1;
    record(std::move(error), outcome);
  }
  size_t assumed = llvm::count_if(
      outcome.reports, [](const Report &it) { return it.isFixOffered() && !it.fix->isSafe(); });
  return (options.printsDiff ? "The patch holds " : "Applied ") + counted(fixes, "fix") + " in " +
         counted(files, "file") +
         (options.fixing == Fixing::Safe && assumed > 0
              ? "; --fix-notes would add " + counted(assumed, "assumed fix")
              : "") +
         ".\n";
}

void printFindings(const Outcome &outcome, const RunOptions &options) {
  switch (options.format) {
  case Format::Json:
    return printJson(outcome, llvm::outs());
  case Format::Sarif:
    return printSarif(outcome, llvm::outs());
  case Format::Html:
    return printHtml(outcome, llvm::outs());
  case Format::GitHub:
    return printGitHub(outcome, llvm::outs());
  case Format::Text:
    if (options.explainsLoops || options.dumpsFacts)
      return printLoops(outcome, llvm::outs());
    if (options.printsDiff || !options.writeBaseline.empty() || options.exportFixes == "-")
      return;
    printText(outcome, options.foldsFindings && llvm::sys::Process::StandardOutIsDisplayed(),
              llvm::outs());
    if (options.measures)
      printGains(outcome, llvm::outs());
    if (options.listsResources)
      printResources(outcome, llvm::outs());
  }
}

} // namespace

llvm::Expected<ExitStatus> run(const RunOptions &options, ConfigSource &configs,
                               CommandSource &commands) {
  auto baselines = Baselines::open(options);
  if (!baselines)
    return baselines.takeError();
  Project project(options, configs, commands);
  project.lintAll();
  if (options.listsResources)
    project.surveyKernels();
  Outcome outcome = project.outcome();
  loadTexts(project, outcome.reports, outcome);

  std::string summary = baselines->hideAccepted(project, outcome);
  std::vector<std::string> uncompared = addRegressions(*baselines, project, outcome);
  loadTexts(project, outcome.reports, outcome);
  if (options.writeBaseline.empty())
    failOnUnseen(project, outcome);
  llvm::erase_if(outcome.reports, [&](const Report &it) {
    return !options.lineFilter.passes(it.place.file, it.place.line);
  });

  std::vector<Report> measured;
  if (options.measures) {
    measureFixes(llvm::to_vector(llvm::make_pointer_range(outcome.reports)), project, {}, options);
    measured = outcome.reports;
    project.followVerdicts(outcome.reports);
  }

  rankWarnings(outcome.reports);

  if (!options.writeBaseline.empty())
    record(writeBaseline(outcome, options).moveInto(summary), outcome);
  if (!options.exportFixes.empty() || options.fixing != Fixing::None)
    printForeignHeaders(project, outcome);
  if (!options.exportFixes.empty()) {
    printUnexportable(outcome, options.fixing == Fixing::Assumed);
    std::string yaml = exportedFixes(outcome, options.fixing == Fixing::Assumed);
    if (options.exportFixes == "-")
      llvm::outs() << yaml;
    else
      record(replaceFile(canonicalPath(options.exportFixes), yaml), outcome);
  }
  if (options.fixing != Fixing::None)
    summary += fix(applyFixes(project, outcome, baselines->accepted, measured, options), outcome,
                   options, configs);
  bool hasErrors = options.writeBaseline.empty() &&
                   llvm::any_of(outcome.reports, [](const Report &it) { return it.isError; });
  if (!options.stamp.empty() && !hasErrors && outcome.errors.empty())
    record(writeStamp(options.stamp, project, options), outcome);

  printFindings(outcome, options);
  llvm::outs().flush();
  printSkipped(outcome, llvm::errs());
  printGaps(outcome, options.isQuiet, llvm::errs());
  printUnknownTargets(project);
  printUncompiled(outcome, llvm::errs());
  for (const std::string &note : uncompared)
    llvm::errs() << "gpu-tidy: note: " << printable(note) << '\n';
  if (options.printsDiff)
    printUnmeasured(measured);
  for (const std::string &error : outcome.errors)
    printError(error, llvm::errs());
  if (!options.isQuiet) {
    if (options.format == Format::Text && options.fixing == Fixing::None &&
        options.writeBaseline.empty())
      printTopWarnings(outcome, llvm::errs());
    printMissingIncludes(project);
    printSummary(outcome, options.fixing == Fixing::None, llvm::errs());
    llvm::errs() << summary;
  }
  if (options.profilesChecks)
    printProfile(project);
  bool isAllCached =
      llvm::all_of(project.units, [](const Unit &it) { return it.report.isFromCache; });
  if (!options.cacheFolder.empty() && (!isAllCached || options.compiles()))
    pruneCache(options.cacheFolder, static_cast<std::uint64_t>(options.cacheMegabytes) << 20);
  if (!outcome.errors.empty())
    return Failed;
  return hasErrors ? WarningsAsErrors : Completed;
}

} // namespace clang::gputidy
