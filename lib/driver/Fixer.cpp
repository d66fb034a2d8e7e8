#include "Fixer.h"

#include "Measurer.h"
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/report/LineMap.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// Every fix removes its finding, so only a fault of ours could get here.
constexpr unsigned MostRounds = 1000;

using FixesByFile = std::map<std::string, std::vector<const Report *>>;

/// Stays the same when other fixes move the finding.
std::string identityOf(const Report &report) {
  std::string identity = report.fixFile + "\n" + report.function + "\n" + report.check;
  for (const Edit &edit : report.fix->edits)
    identity += "\n" + edit.text;
  return identity;
}

class Fixer {
public:
  Fixer(Project &project, Outcome &shown, const Accepted &accepted, const RunOptions &options)
      : project(project), shown(shown), accepted(accepted), options(options) {}

  FixedFiles run(ArrayRef<Report> measured) {
    for (const Report &report : measured)
      if (report.improves())
        gains[originOf(report)] = report.measurement->gain();
    for (const Report &report : measured)
      if (report.fix && !report.isBug() && !gains.contains(originOf(report)))
        rejected.insert(identityOf(report));
    for (unsigned round = 0; round < MostRounds; ++round) {
      std::vector<Report> reports = project.outcome().reports;
      FixesByFile chosen = choose(reports);
      if (chosen.empty())
        return std::move(result);
      while (!chosen.empty() && !tryApplying(chosen)) {
      }
    }
    return {.problems = {"the fixes do not come to an end, so none was applied"}};
  }

private:
  StringRef currentText(const std::string &file) const {
    auto changed = result.texts.find(file);
    return changed == result.texts.end() ? shown.textOf(file) : StringRef(changed->second);
  }

  unsigned originalLine(const Place &place) {
    if (!result.texts.contains(place.file))
      return place.line;
    auto known = lineMaps.find(place.file);
    if (known == lineMaps.end())
      known =
          lineMaps.try_emplace(place.file, shown.textOf(place.file), currentText(place.file)).first;
    return known->second.lineBefore(place.line);
  }

  Accepted::value_type originOf(const Report &report) {
    return {report.place.file, originalLine(report.place), report.check};
  }

  bool isWanted(const Report &report) {
    return (options.lineFilter.passesAll() && accepted.empty()) ||
           (options.lineFilter.passes(report.place.file, originalLine(report.place)) &&
            !accepted.contains(originOf(report)));
  }

  void leaveOut(const Report &report, const llvm::Twine &why) {
    result.problems.push_back((shown.nameOf(report.place.file) + ":" +
                               llvm::Twine(originalLine(report.place)) + ": the fix of " +
                               report.check + " was left out, as " + why)
                                  .str());
  }

  /// For each kernel, the most promising fix that improves the code as it is by now.
  std::vector<const Report *> proven(std::vector<Report *> untried) {
    auto promise = [&](const Report *it) {
      auto gain = gains.find(originOf(*it));
      return gain == gains.end() ? -1 : gain->second;
    };
    llvm::stable_sort(untried, [&](auto *a, auto *b) { return promise(a) > promise(b); });
    // Bugs go first, so that the other fixes are measured on code that works.
    std::vector<const Report *> improving;
    llvm::copy_if(untried, std::back_inserter(improving), std::mem_fn(&Report::isBug));
    while (improving.empty() && !untried.empty()) {
      KernelClaims claims;
      auto rest = std::ranges::stable_partition(untried, [&](Report *it) {
                    return claims.claim(*it);
                  }).begin();
      std::vector<Report *> trials(untried.begin(), rest);
      untried.erase(untried.begin(), rest);
      measureFixes(trials, project, result.texts, options);
      for (const Report *report : trials) {
        if (report->improves()) {
          improving.push_back(report);
          continue;
        }
        rejected.insert(identityOf(*report));
        if (gains.erase(originOf(*report)) > 0)
          leaveOut(*report, "it does not improve the code together with the other fixes: " +
                                report->measurement->reason);
      }
    }
    return improving;
  }

  FixesByFile choose(llvm::MutableArrayRef<Report> reports) {
    loadTexts(project, reports, shown);
    std::vector<Report *> fixable;
    for (Report &report : reports)
      if (report.fix && (report.fix->isSafe() || options.fixing == Fixing::Assumed) &&
          !shown.textOf(report.fixFile).empty() && !rejected.contains(identityOf(report)) &&
          isWanted(report))
        fixable.push_back(&report);
    FixesByFile chosen;
    for (const Report *report : compatibleFixes(
             options.measures ? proven(fixable)
                              : std::vector<const Report *>(fixable.begin(), fixable.end())))
      if (!oneAtATime.contains(report->fixFile) || chosen.empty())
        chosen[report->fixFile].push_back(report);
    // Alone in its round, a suspect fix cannot be blamed for another file's error.
    auto suspect =
        llvm::find_if(chosen, [&](const auto &it) { return oneAtATime.contains(it.first); });
    return suspect == chosen.end() ? chosen : FixesByFile{*suspect};
  }

  static std::string newErrorIn(const UnitReport &after, const UnitReport &before) {
    if (after.failures.size() > before.failures.size())
      return after.failures.back();
    for (const std::string &error : after.compileErrors)
      if (llvm::count(after.compileErrors, error) > llvm::count(before.compileErrors, error))
        return error;
    return "";
  }

  /// Why the fixes cannot stay; "" when they can.
  static std::string faultIn(const UnitReport &after, const UnitReport &before,
                             const FixesByFile &chosen) {
    if (std::string error = newErrorIn(after, before); !error.empty())
      return "it would not compile: " + error;
    for (const auto &[file, reports] : chosen) {
      auto fixes = llvm::map_to_vector(reports, [](const Report *it) { return &*it->fix; });
      if (std::string change =
              changeOfMeaning(before.meaningsIn(file), after.meaningsIn(file), fixes);
          !change.empty())
        return change;
    }
    return "";
  }

  /// On failure, drops the files that may be to blame from `chosen`.
  bool tryApplying(FixesByFile &chosen) {
    Overlay texts = result.texts;
    for (const auto &[file, reports] : chosen)
      texts[file] = applyEdits(currentText(file), editsOf(reports)[file]);
    std::vector<Unit *> affected;
    for (Unit &unit : project.units)
      if (llvm::any_of(unit.report.files,
                       [&](const ParsedFile &it) { return chosen.contains(it.path); }))
        affected.push_back(&unit);
    std::vector<UnitReport> reports = lintUnits(ArrayRef<Unit *>(affected), texts, options);

    const FixesByFile tried = chosen;
    bool holds = true;
    for (auto [unit, report] : llvm::zip(affected, reports))
      if (std::string fault = faultIn(report, unit->report, tried); !fault.empty()) {
        holds = false;
        blame(*unit, fault, chosen);
      }
    if (!holds)
      return false;
    for (auto [unit, report] : llvm::zip(affected, reports))
      unit->report = std::move(report);
    for (const auto &[file, applied] : chosen) {
      result.counts[file] += applied.size();
      for (const Report *report : applied)
        for (const std::string &assumption : report->fix->assumptions)
          result.assumptions[{file, report->function}].insert(assumption);
    }
    result.texts = std::move(texts);
    lineMaps.clear();
    return true;
  }

  void blame(const Unit &unit, StringRef fault, FixesByFile &chosen) {
    std::vector<const Report *> suspects;
    for (const ParsedFile &file : unit.report.files)
      if (auto found = chosen.extract(file.path))
        llvm::append_range(suspects, found.mapped());
    if (suspects.size() != 1) {
      for (const Report *suspect : suspects)
        oneAtATime.insert(suspect->fixFile);
      return;
    }
    const Report &report = *suspects.front();
    rejected.insert(identityOf(report));
    leaveOut(report, fault);
  }

  Project &project;
  Outcome &shown;
  const Accepted &accepted;
  const RunOptions &options;
  FixedFiles result;
  std::map<Accepted::value_type, double> gains;
  std::set<std::string> rejected;
  std::set<std::string> oneAtATime;
  std::map<std::string, LineMap> lineMaps;
};

} // namespace

FixedFiles applyFixes(Project &project, Outcome &shown, const Accepted &accepted,
                      ArrayRef<Report> measured, const RunOptions &options) {
  return Fixer(project, shown, accepted, options).run(measured);
}

void loadTexts(const Project &project, ArrayRef<Report> reports, Outcome &outcome) {
  std::set<std::string> wanted;
  for (const FunctionReport &function : outcome.skipped)
    wanted.insert(function.place.file);
  for (const Gap &gap : outcome.gaps)
    wanted.insert(gap.place.file);
  for (const Report &report : reports) {
    wanted.insert({report.place.file, report.fixFile});
    for (const PlacedNote &note : report.notes)
      wanted.insert(note.place.file);
  }
  std::map<std::string, std::uint64_t> hashes;
  for (const std::string &file : wanted)
    if (auto [entry, isNew] = outcome.texts.try_emplace(file); isNew) {
      entry->second = llvm::expectedToOptional(readFile(file)).value_or("");
      hashes[file] = llvm::xxh3_64bits(entry->second);
    }
  for (const Unit &unit : project.units)
    for (const ParsedFile &file : unit.report.files)
      if (auto hash = hashes.find(file.path); hash != hashes.end() && hash->second != file.hash) {
        outcome.texts[file.path].clear();
        outcome.errors.push_back(
            outcome.nameOf(file.path) +
            ": it changed on disk while it was linted, so it was left alone; run again");
        hashes.erase(hash);
      }
}

} // namespace clang::gputidy
