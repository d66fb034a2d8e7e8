#include "Project.h"

#include "Coverage.h"
#include "Folders.h"
#include "Includers.h"
#include "Spills.h"
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/support/Files.h"

#include "Retries.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// For a file that the user did not name, which would otherwise cost a parse of its whole folder.
constexpr size_t MostIncluders = 4;

void Project::fail(llvm::Error error) {
  std::string message = llvm::toString(std::move(error));
  if (!llvm::is_contained(errors, message))
    errors.push_back(std::move(message));
}

std::optional<Project::Input> Project::plan(const std::string &file) {
  auto config = configs.configFor(file);
  if (!config) {
    fail(config.takeError());
    return std::nullopt;
  }
  if ((*config)->isExcluded(canonicalPath(file)))
    return std::nullopt;
  if ((*config)->enabledChecks().empty()) {
    fail(llvm::createStringError(
        "no checks are enabled; --list-checks --checks='*' shows them all"));
    return std::nullopt;
  }
  auto planned = commands.commandFor(file, {(*config)->extraArgsBefore, (*config)->extraArgs,
                                            (*config)->offloadArchs, options.sdk});
  if (!planned) {
    fail(planned.takeError());
    return std::nullopt;
  }
  return Input{std::move(*planned), *config};
}

void Project::addFile(const std::string &given, bool isNamed) {
  std::string file = absolutePath(given);
  std::string key = canonicalPath(file);
  if (names.contains(key))
    return;
  auto input = plan(file);
  if (!input || (!isNamed && isHeaderName(file) && !input->config->reportsHeader(key)))
    return;
  if (llvm::Error error = checkIsText(file))
    return fail(std::move(error));
  names[key] = isNamed ? given : llvm::sys::path::remove_leading_dotslash(given).str();
  scanned.insert(key);
  scanned.insert(input->scan.included.begin(), input->scan.included.end());
  // Its `__device__` may hide behind a library's macro.
  bool isGpuFile = StringRef(file).ends_with(".hip") || StringRef(file).ends_with(".cu") ||
                   input->scan.all.hip || input->scan.all.cuda;
  if (input->scan.all.deviceCode || (isNamed && isGpuFile))
    inputs.emplace(key, std::move(*input));
}

void Project::addPath(const std::string &given) {
  std::string path = canonicalPath(given);
  if (!fs::is_directory(given)) {
    namedFiles.insert(path);
    if (!isHeaderName(path))
      ownTrees.insert(workTreeOf(path));
    return addFile(given, true);
  }
  ownTrees.insert(workTreeOf(joinPath(path, "-")));
  forEachSourceIn(
      given, [&](const std::string &file) { addFile(file, false); },
      [&](llvm::Error error) { fail(std::move(error)); });
}

void Project::addUnits(const Input &input, bool isContext) {
  std::string file = canonicalPath(input.commands.front().file);
  std::vector<std::string> namedHeaders;
  for (const std::string &header : input.scan.included) {
    bool isOwn = isInProjectOf(file, header);
    if (!isOwn && names.contains(header))
      namedHeaders.push_back(header);
    if (isOwn && !isContext && input.config->reportsHeader(header) &&
        !input.config->isExcluded(header))
      ownHeaders.try_emplace(header, input.config);
  }
  for (const Command &command : input.commands)
    units.push_back({command,
                     input.config,
                     isContext,
                     {},
                     namedHeaders,
                     command.isHipified ? input.forNvidia : std::nullopt});
}

/// Whether the source includes that file, and is parsed for its sake.
bool Project::addContext(const std::string &source, const std::string &included) {
  if (names.contains(canonicalPath(source)) || !fs::is_regular_file(source))
    return false;
  auto input = plan(source);
  if (!input || !input->scan.included.contains(included))
    return false;
  if (llvm::none_of(units, [&](const Unit &it) { return it.command.file == source; }))
    addUnits(*input, true);
  return true;
}

bool Project::addIncludersBeside(const std::string &file) {
  size_t before = units.size();
  size_t added = 0;
  std::vector<std::string> beside =
      llvm::expectedToOptional(entriesOf(llvm::sys::path::parent_path(file)))
          .value_or(std::vector<std::string>());
  // Few sources are ever included, and following each neighbour's includes takes longer than this.
  auto namesIt = [&](StringRef other) {
    return other != file && (isSourceName(other) || isHeaderName(other)) &&
           llvm::expectedToOptional(readFile(other))
                   .value_or("")
                   .find(llvm::sys::path::filename(file)) != std::string::npos;
  };
  if (isSourceName(file) && llvm::none_of(beside, namesIt))
    return false;
  for (const std::string &candidate : beside)
    if (added < MostIncluders && isSourceName(candidate) &&
        commands.scanner().scan(candidate, {}, false).included.contains(file))
      added += addContext(candidate, file) ? 1 : 0;
  return units.size() > before;
}

void Project::addIncludersOfNamedHeaders() {
  Includers includers(commands.scanner());
  for (const std::string &file : namedFiles)
    if (isHeaderName(file) && inputs.contains(file))
      for (const std::string &source : includers.candidatesFor(file))
        addContext(source, file);
}

void Project::lintFrom(size_t first) {
  std::vector<const Unit *> batch;
  for (size_t index = first; index < units.size(); ++index)
    batch.push_back(&units[index]);
  for (auto [index, report] : llvm::enumerate(lintUnits(batch, {}, options)))
    units[first + index].report = std::move(report);
  retryLosses(units, first, options);
  for (size_t index = first; index < units.size(); ++index)
    for (const ParsedFile &file : units[index].report.files)
      inputs.erase(file.path);
}

std::vector<std::string> Project::rootsOfInputs() const {
  std::set<std::string> included;
  for (const auto &[file, input] : inputs)
    for (const std::string &header : input.scan.included)
      if (header != file)
        included.insert(header);
  std::vector<std::string> roots;
  for (const auto &[file, input] : inputs)
    if (!included.contains(file))
      roots.push_back(file);
  return roots;
}

/// Deals the roots out in turn, so that a folder of slow files is shared. A header goes with each
/// file that includes it.
void Project::keepOnly(Shard shard) {
  std::set<std::string> own;
  std::set<std::string> others;
  for (auto [number, root] : llvm::enumerate(rootsOfInputs())) {
    std::set<std::string> &part = number % shard.count == shard.index ? own : others;
    part.insert(root);
    part.insert(inputs.at(root).scan.included.begin(), inputs.at(root).scan.included.end());
  }
  // Files that only include each other go to the first part.
  for (const std::string &file : llvm::make_first_range(names))
    if (!own.contains(file) && (shard.index > 0 || others.contains(file)))
      leftToOtherShards.insert(file);
  std::erase_if(inputs, [&](const auto &it) { return leftToOtherShards.contains(it.first); });
}

void Project::lintAll() {
  for (const std::string &path : options.paths)
    addPath(path);
  if (options.paths.empty() && commands.databaseFiles().empty())
    fail(llvm::createStringError("the database of -p lists no files; name a file or folder too"));
  if (options.paths.empty())
    for (const std::string &file : commands.databaseFiles())
      if (isSourceName(file)) {
        addFile(displayPath(file), false);
        ownTrees.insert(workTreeOf(canonicalPath(file)));
      }
  if (options.paths.empty())
    std::erase_if(ownTrees, [&](const std::string &tree) {
      return !workTreeOf(tree).empty() && ownTrees.contains(workTreeOf(tree));
    });

  if (options.shard)
    keepOnly(*options.shard);
  addIncludersOfNamedHeaders();
  lintFrom(0);

  // The text shows who may include whom; only a parse shows who does. So files that nothing left
  // includes go first, and what they turn out to read is done.
  for (bool isFirstPass = true; !inputs.empty(); isFirstPass = false) {
    std::vector<std::string> roots = rootsOfInputs();
    if (roots.empty())
      roots.push_back(inputs.begin()->first);

    size_t first = units.size();
    for (const std::string &file : roots) {
      const Input &input = inputs.at(file);
      bool mayBeFragment = !isSourceName(file) || (!input.scan.own.hip && !input.scan.own.cuda);
      if (!isFirstPass || !mayBeFragment || !addIncludersBeside(file)) {
        addUnits(input, false);
        inputs.erase(file);
      }
    }
    lintFrom(first);
  }
}

std::vector<Gap> Project::gaps() {
  std::set<std::string> headers;
  for (const auto &[header, config] : ownHeaders)
    if (options.scope != Scope::Sources) {
      headers.insert(header);
      reported.try_emplace(header, config);
    }
  std::vector<Gap> all = gapsOf(units, headers, commands.scanner());
  llvm::erase_if(all, [&](const Gap &it) { return !reported.contains(it.place.file); });
  return all;
}

bool Project::isReported(const std::string &file, const Unit &unit) {
  if (names.contains(file))
    return options.scope != Scope::Headers;
  return options.scope != Scope::Sources && !unit.isContext && unit.config->reportsHeader(file) &&
         !unit.config->isExcluded(file);
}

void Project::findReported() {
  reported.clear();
  for (const Unit &unit : units)
    for (const ParsedFile &file : unit.report.files)
      if (!reported.contains(file.path) && isReported(file.path, unit))
        reported[file.path] = unit.config;
}

void Project::surveyKernels() {
  findReported();
  survey = KernelSurvey::take(
      units, [&](const std::string &it) { return reported.contains(it); }, options);
  spills = findSpills(survey, units, options);
}

Outcome Project::outcome() {
  Outcome outcome{.errors = errors, .names = names};
  findReported();
  for (const Unit &unit : units)
    for (const std::string &failure : unit.report.failures)
      if (!llvm::is_contained(outcome.errors, failure))
        outcome.errors.push_back(failure);
  std::vector<const FunctionReport *> functions;
  for (const Unit &unit : units)
    for (const FunctionReport &function : unit.report.functions)
      if (reported.contains(function.place.file))
        functions.push_back(&function);
  Merged merged = merge(functions);
  // A measurement may yet show that one of them pays.
  if (!options.measures)
    withholdAwkwardFixes(merged.reports);
  for (const Report &spill : spills)
    refreshFix(merged.reports.emplace_back(spill), units);
  sortByPlace(merged.reports);
  if (options.listsResources) {
    llvm::transform(survey.kernels, std::back_inserter(outcome.resources.emplace()),
                    std::mem_fn(&SurveyedKernel::row));
    outcome.instantiationsLeftOut = survey.leftOut;
  }
  outcome.explained = std::move(merged.explained);
  outcome.explainsLoops = options.explainsLoops;

  std::set<std::string> files(llvm::make_first_range(names).begin(),
                              llvm::make_first_range(names).end());
  llvm::set_subtract(files, leftToOtherShards);
  std::map<std::string, bool> hasAnalysedKernel;
  for (FunctionReport &function : merged.functions) {
    bool isSkipped = !function.whySkipped.empty();
    files.insert(function.place.file);
    outcome.kernels += function.isKernel;
    outcome.skippedKernels += function.isKernel && isSkipped;
    if (function.isKernel)
      hasAnalysedKernel[function.place.file] |= !isSkipped;
    if (isSkipped)
      outcome.skipped.push_back(std::move(function));
  }
  outcome.files = files.size();
  for (const auto &[file, isAnalysed] : hasAnalysedKernel)
    if (!isAnalysed)
      outcome.unreadable.insert(file);
  outcome.gaps = gaps();
  for (Report &report : merged.reports) {
    if (!reported.contains(report.place.file) || !(options.measures || isSevereEnough(report)))
      continue;
    if (report.fix && isForeign(report.fixFile)) {
      foreign.insert(report.fixFile);
      report.fix.reset();
    }
    outcome.reports.push_back(std::move(report));
  }
  return outcome;
}

bool Project::isForeign(const std::string &file) const {
  if (namedFiles.contains(file) || (names.contains(file) && isSourceName(file)))
    return false;
  // A folder that is in no work tree, and holds several, names all of them.
  std::string tree = workTreeOf(file);
  bool isFoundOutsideTrees = names.contains(file) && workTreeOf(tree).empty();
  return !ownTrees.contains(tree) && !(isFoundOutsideTrees && ownTrees.contains(""));
}

bool Project::isSevereEnough(const Report &report) const {
  return report.severity >= reported.at(report.place.file)->minSeverity;
}

void Project::followVerdicts(std::vector<Report> &reports) const {
  for (Report &report : reports)
    // A conflict is real even where its padding costs too much.
    if (report.measurement->verdict != Verdict::NotMeasured && report.fix &&
        report.fix->effect != Fix::Effect::RemovesConflicts && report.check != SpillCheck) {
      report.severity = report.improves() ? Severity::Warning : Severity::Remark;
      report.isError =
          report.improves() && reported.at(report.place.file)->treatsAsError(report.check);
    }
  llvm::erase_if(reports, [&](const Report &it) { return !isSevereEnough(it); });
}

} // namespace clang::gputidy
