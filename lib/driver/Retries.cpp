#include "Retries.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/ParseLog.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

bool isLoss(const Gap &gap) {
  return gap.kind == Gap::Kind::LostLaunch || gap.kind == Gap::Kind::MissingLibrary;
}

/// How many functions and launches it could not read.
size_t lossesOf(const UnitReport &report) {
  std::set<std::pair<std::string, unsigned>> lost;
  for (const FunctionReport &function : report.functions)
    if (!function.whySkipped.empty())
      lost.emplace(function.place.file, function.place.offset);
  for (const Gap &gap : report.gaps)
    if (isLoss(gap))
      lost.emplace(gap.place.file, gap.place.offset);
  return lost.size();
}

std::string firstLossOf(const UnitReport &report) {
  for (const FunctionReport &function : report.functions)
    if (!function.whySkipped.empty())
      return "'" + function.name + "'";
  return "a launch";
}

/// As `cublasHandle_t` is of `cublas_v2.h`, which no other headers of ours stand in for.
bool isOfMissingLibrary(StringRef name, const UnitReport &report) {
  return llvm::any_of(report.missingIncludes, [&](StringRef include) {
    StringRef library = include.take_while(llvm::isAlpha);
    return library.size() > 2 &&
           !llvm::is_contained<StringRef>({"hip", "cuda", "std", "cub"}, library) &&
           name.starts_with_insensitive(library);
  });
}

bool mayOtherHeadersHelp(const UnitReport &report) {
  auto isOpen = [&](StringRef why) { return !isOfMissingLibrary(missingNameIn(why), report); };
  return llvm::any_of(report.functions,
                      [&](const FunctionReport &it) {
                        return !it.whySkipped.empty() && isOpen(it.whySkipped);
                      }) ||
         llvm::any_of(report.gaps, [&](const Gap &it) { return isLoss(it) && isOpen(it.reason); });
}

std::optional<Unit> withSwitches(Unit unit, const RunOptions & /*options*/) {
  bool hasCudaNames = unit.command.dialect == Dialect::Cuda || unit.command.isHipified;
  std::vector<std::string> &macros = unit.command.flags.macros;
  std::string added;
  for (const std::string &name : unit.report.unsetSwitches)
    if (name.ends_with("GPU") || name.ends_with("CUDA") == hasCudaNames) {
      // First, so that the user's `-U` wins.
      macros.insert(macros.begin(), "-D" + name + "=1");
      added += " " + macros.front();
    }
  unit.notes.insert("read with" + added + ", as " + firstLossOf(unit.report) +
                    " does not parse without");
  return added.empty() ? std::nullopt : std::optional(unit);
}

std::optional<Unit> withUsualHeaders(Unit unit, const RunOptions & /*options*/) {
  std::vector<std::string> &included = unit.command.flags.forcedIncludes;
  if (!mayOtherHeadersHelp(unit.report) || unit.report.missingIncludes.empty() ||
      llvm::is_contained(included, "gpu-tidy/usual.h"))
    return std::nullopt;
  included.emplace_back("gpu-tidy/usual.h");
  return unit;
}

std::optional<Unit> withBuiltinHeaders(Unit unit, const RunOptions &options) {
  // An SDK has code for more functions.
  if (!mayOtherHeadersHelp(unit.report) || options.compiles() || findSdk(unit.command).empty())
    return std::nullopt;
  unit.command.sdk = SdkChoice::None;
  unit.notes.insert("read with the built-in headers, as " + firstLossOf(unit.report) +
                    " does not parse with the installed SDK's");
  return withUsualHeaders(unit, options).value_or(unit);
}

std::optional<Unit> forNvidia(Unit unit, const RunOptions & /*options*/) {
  if (!unit.forNvidia || (!unit.report.hasPtx && lossesOf(unit.report) == 0))
    return std::nullopt;
  unit.notes = {"read for NVIDIA and not for " + unit.command.architecture + ", as " +
                (unit.report.hasPtx ? "it has PTX assembly"
                                    : firstLossOf(unit.report) + " does not parse as HIP")};
  unit.command = *unit.forNvidia;
  unit.hasLeftAmd = true;
  return unit;
}

bool isBetter(const Unit &trial, const Unit &unit) {
  if (!trial.report.failures.empty())
    return false;
  if (trial.command.dialect != unit.command.dialect)
    return unit.report.hasPtx || lossesOf(trial.report) < lossesOf(unit.report);
  // Code that is hidden now is not even counted as lost.
  auto kernelsOf = [](const Unit &it) {
    return llvm::count_if(it.report.functions, std::mem_fn(&FunctionReport::isKernel));
  };
  return lossesOf(trial.report) < lossesOf(unit.report) && kernelsOf(trial) >= kernelsOf(unit);
}

/// Most retries lead nowhere, so one with much to check is first read without the checks.
bool isPromising(const Unit &trial, const Unit &unit, const RunOptions &options) {
  constexpr size_t ManyFunctions = 500;
  if (unit.report.functions.size() < ManyFunctions)
    return true;
  Config unchecked = *trial.config;
  unchecked.checks = "-*";
  Unit probe = trial;
  probe.config = &unchecked;
  probe.report = std::move(lintUnits(&probe, {}, options).front());
  return isBetter(probe, unit);
}

} // namespace

void retryLosses(std::deque<Unit> &units, size_t first, const RunOptions &options) {
  for (auto *otherWay : {withSwitches, withUsualHeaders, withBuiltinHeaders, forNvidia}) {
    std::vector<Unit *> tried;
    std::vector<Unit> trials;
    for (Unit &unit : llvm::drop_begin(units, first))
      if (auto trial = unit.report.hasPtx || lossesOf(unit.report) > 0 ? otherWay(unit, options)
                                                                       : std::nullopt;
          trial && isPromising(*trial, unit, options)) {
        tried.push_back(&unit);
        trials.push_back(std::move(*trial));
      }
    std::vector<UnitReport> reports =
        lintUnits(llvm::to_vector(llvm::make_pointer_range(std::as_const(trials))), {}, options);
    for (auto [unit, trial, report] : llvm::zip(tried, trials, reports))
      if (trial.report = std::move(report); isBetter(trial, *unit))
        *unit = std::move(trial);
  }
  // One parse for NVIDIA serves a file, and one that was asked for comes first.
  for (size_t index = units.size(); index-- > first;) {
    auto serves = [&](const Unit &it) {
      return &it != &units[index] && it.command.file == units[index].command.file &&
             it.command.dialect == Dialect::Cuda;
    };
    if (auto other = units[index].hasLeftAmd ? llvm::find_if(units, serves) : units.end();
        other != units.end()) {
      other->notes.merge(units[index].notes);
      units.erase(units.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
}

} // namespace clang::gputidy
