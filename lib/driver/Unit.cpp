#include "Unit.h"

#include "ResultCache.h"
#include "Workers.h"
#include "gpu-tidy/lint/Linter.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::gputidy {

std::vector<std::string> Unit::userFiles() const {
  std::vector<std::string> paths;
  llvm::transform(report.files, std::back_inserter(paths), std::mem_fn(&ParsedFile::path));
  return paths;
}

static std::optional<CachedResult> entryOf(const Unit &unit, const Overlay &overlay,
                                           const RunOptions &options) {
  if (options.cacheFolder.empty() || !overlay.empty() || options.profilesChecks)
    return std::nullopt;
  return CachedResult(unit, options);
}

/// A shard records them for the run that fixes after it.
static bool needsMeanings(const RunOptions &options) {
  return options.fixing != Fixing::None || options.shard;
}

static std::optional<UnitReport> reportIn(const std::optional<CachedResult> &cached,
                                          const RunOptions &options) {
  auto known = cached ? cached->load<UnitReport>() : std::nullopt;
  if (!known || (needsMeanings(options) && known->meanings.empty() && !known->functions.empty()))
    return std::nullopt;
  known->isFromCache = true;
  return known;
}

static UnitReport lintUnit(const Unit &unit, const Overlay &overlay, const RunOptions &options) {
  std::optional<CachedResult> cached = entryOf(unit, overlay, options);
  if (auto known = reportIn(cached, options))
    return std::move(*known);
  UnitReport report;
  llvm::Error error =
      parse(unit.command, overlay, options.cacheFolder, [&](const ParsedUnit &parsed) {
        report = lint({parsed.context, parsed.preprocessor, parsed.log, *unit.config,
                       unit.command.mayBeCuda ? Dialect::Cuda : Dialect::Hip, parsed.roots,
                       options.listsLoops(), options.compiles() ? unit.command.key() : "",
                       needsMeanings(options), options.dumpsFacts, unit.namedHeaders,
                       options.listsResources});
        if (cached)
          cached->store(Archive::pack(report), report.files, parsed.log.lookups);
      });
  if (error)
    report.failures.push_back(llvm::toString(std::move(error)));
  return report;
}

std::vector<UnitReport> lintUnits(ArrayRef<const Unit *> units, const Overlay &overlay,
                                  const RunOptions &options) {
  std::vector<UnitReport> reports(units.size());
  // A process would cost more than the look into the cache.
  if (auto known = units.size() == 1 ? reportIn(entryOf(*units[0], overlay, options), options)
                                     : std::nullopt) {
    reports[0] = std::move(*known);
    return reports;
  }
  StringRef activity = overlay.empty() ? "Linting" : "Fixing";
  std::vector<size_t> crashed;
  runInWorkers(
      units.size(), {options.jobs, options.timeLimit, options.isQuiet ? "" : activity},
      [&](size_t index) { return Archive::pack(lintUnit(*units[index], overlay, options)); },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        llvm::handleAllErrors(
            unpackResult(std::move(bytes), reports[index]), [&](const llvm::ErrorInfoBase &error) {
              reports[index].failures.push_back(displayPath(units[index]->command.file) + ": " +
                                                error.message());
              if (error.convertToErrorCode() == Crash && !options.cacheFolder.empty())
                crashed.push_back(index);
            });
      });
  if (crashed.empty())
    return reports;
  // A precompiled header may be to blame.
  RunOptions plain = options;
  plain.cacheFolder.clear();
  auto again = llvm::map_to_vector(crashed, [&](size_t index) { return units[index]; });
  for (auto [index, report] : llvm::zip(crashed, lintUnits(again, overlay, plain)))
    reports[index] = std::move(report);
  return reports;
}

} // namespace clang::gputidy
