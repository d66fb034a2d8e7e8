#include "gpu-tidy/findings/Merge.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;

constexpr size_t MostVariantsNamed = 4;

struct Sighting {
  const FunctionReport *function;
  const Report *report;
};

std::string whereSeen(const Sighting &sighting) {
  const std::string &instance = sighting.function->instance;
  return instance.empty() ? "another" : "'" + instance + "'";
}

/// Says how the instantiations differ, if they do.
std::string differences(ArrayRef<Sighting> sightings, const Sighting &shown, size_t instances) {
  std::set<std::string> variants = {shown.report->variant};
  std::string others;
  for (const Sighting &other : sightings)
    if (variants.insert(other.report->variant).second && variants.size() <= MostVariantsNamed)
      others += "; " + other.report->variant + " in " + whereSeen(other);
  if (variants.size() > MostVariantsNamed)
    others += "; and " + std::to_string(variants.size() - MostVariantsNamed) + " more";
  bool isTemplate = !shown.function->instance.empty();
  if (sightings.size() < instances)
    others += isTemplate ? "; not in every instantiation" : "; not in every one";
  if (others.empty())
    return "";
  return " (in " + (isTemplate ? whereSeen(shown) : "one file that includes it") + others + ")";
}

template <class T> void addSorted(const std::vector<T> &more, std::vector<T> &all) {
  for (const T &item : more)
    if (auto at = llvm::lower_bound(all, item); at == all.end() || *at != item)
      all.insert(at, item);
}

/// For another sighting of the same finding.
void absorb(const Report &other, Report &report) {
  addSorted(other.kernelNames, report.kernelNames);
  addSorted(other.targets, report.targets);
  report.waste = std::max(report.waste, other.waste);
  if (!report.fix || !other.fix || other.fix->edits != report.fix->edits)
    return report.fix.reset();
  for (const std::string &assumption : other.fix->assumptions)
    if (!llvm::is_contained(report.fix->assumptions, assumption))
      report.fix->assumptions.push_back(assumption);
  report.fix->readsWell &= other.fix->readsWell;
  report.fix->onlyNamesValues &= other.fix->onlyNamesValues;
  addSorted(other.kernels, report.kernels);
}

std::optional<Report> combine(ArrayRef<Sighting> sightings, size_t instances,
                              bool isSkippedSomewhere) {
  bool allAgree = sightings.size() == instances && llvm::all_of(sightings, [](const Sighting &it) {
                    return it.report->severity == Severity::Warning || it.report->needsAllInstances;
                  });
  auto isConditional = [&](const Sighting &it) {
    return it.report->needsAllInstances && !allAgree;
  };
  const Sighting &shown = *std::ranges::max_element(sightings, {}, [&](const Sighting &it) {
    return std::tuple(!isConditional(it), it.report->severity, it.report->waste > 0);
  });
  if (isConditional(shown))
    return std::nullopt;
  Report report = *shown.report;
  report.message += differences(sightings, shown, instances);
  if (isSkippedSomewhere || sightings.size() < instances)
    report.fix.reset();
  for (const Sighting &other : sightings)
    absorb(*other.report, report);
  return report;
}

using Identity = std::tuple<std::string, std::string, unsigned, unsigned>;

Identity identityOf(const Report &report) {
  return {report.check, report.place.file, report.place.offset, report.spellingOffset};
}

/// One cause may first show on a later line in another instantiation.
bool isNotedByEarlier(const Report &report, ArrayRef<Report> earlier) {
  if (earlier.empty() || earlier.back().check != report.check ||
      earlier.back().severity < report.severity)
    return false;
  return llvm::any_of(earlier.back().notes, [&](const auto &it) {
    return it.place.file == report.place.file && it.place.offset == report.place.offset;
  });
}

/// Leaves in `views` those that saw the most: instantiations before templates, and analysed ones.
std::vector<Report> combineForTarget(std::vector<const FunctionReport *> &views) {
  auto isSkipped = [](const FunctionReport *it) { return !it->whySkipped.empty(); };
  auto isPattern = [](const FunctionReport *it) { return it->isPattern; };
  if (!llvm::all_of(views, isPattern))
    llvm::erase_if(views, isPattern);
  bool isSkippedSomewhere = llvm::any_of(views, isSkipped);
  if (!llvm::all_of(views, isSkipped))
    llvm::erase_if(views, isSkipped);

  std::map<Identity, std::vector<Sighting>> byPlace;
  for (const FunctionReport *view : views)
    for (const Report &report : view->reports) {
      auto &sightings = byPlace[identityOf(report)];
      if (sightings.empty() || sightings.back().function != view)
        sightings.push_back({view, &report});
    }
  std::vector<Report> reports;
  for (const auto &[place, sightings] : byPlace)
    if (auto report = combine(sightings, views.size(), isSkippedSomewhere);
        report && (sightings.size() == views.size() || !isNotedByEarlier(*report, reports)))
      reports.push_back(std::move(*report));
  return reports;
}

/// One finding as each target has it. Its message names the targets if they differ.
Report combineTargets(ArrayRef<Report> found, size_t targets) {
  const Report &shown = *std::ranges::max_element(found, {}, &Report::severity);
  Report report = shown;
  std::vector<std::string> agreeing;
  std::string others;
  for (const Report &other : found) {
    absorb(other, report);
    if (other.message == shown.message && other.severity == shown.severity) {
      agreeing.push_back(other.targets.front());
      continue;
    }
    others += "; differently for " + other.targets.front();
    report.notes.push_back({other.place, "for " + other.targets.front() + ", a " +
                                             nameOf(other.severity).str() + ": " + other.message});
  }
  if (agreeing.size() < targets)
    report.message += " (for " + llvm::join(agreeing, ", ") + others + ")";
  if (found.size() < targets)
    report.fix.reset();
  return report;
}

void mergeFunction(ArrayRef<const FunctionReport *> all, Merged &merged) {
  std::map<llvm::StringRef, std::vector<const FunctionReport *>> byTarget;
  for (const FunctionReport *view : all)
    byTarget[view->target].push_back(view);
  std::map<Identity, std::vector<Report>> found;
  std::set<std::string> shown;
  const FunctionReport *best = nullptr;
  for (auto &[target, views] : byTarget) {
    for (Report &report : combineForTarget(views))
      found[identityOf(report)].push_back(std::move(report));
    for (const FunctionReport *view : views)
      if ((!view->loops.empty() || !view->facts.empty()) &&
          shown.insert(Archive::pack(view->loops) + view->facts).second)
        merged.explained.push_back(*view);
    // A function that one target cannot read is not passed on another's word.
    if (!best || (best->whySkipped.empty() && !views.front()->whySkipped.empty()))
      best = views.front();
  }
  FunctionReport &function = merged.functions.emplace_back(*best);
  function.reports.clear();
  function.isKernel = llvm::any_of(all, [](const FunctionReport *it) { return it->isKernel; });
  if (byTarget.size() > 1 && !function.whySkipped.empty())
    function.whySkipped = "for " + function.target + ", " + function.whySkipped;
  for (const auto &[identity, reports] : found)
    merged.reports.push_back(combineTargets(reports, byTarget.size()));
}

auto orderOf(const Report &report) {
  return std::tie(report.place.file, report.place.offset, report.check, report.message);
}

} // namespace

void sortByPlace(std::vector<Report> &reports) {
  llvm::stable_sort(reports,
                    [](const Report &a, const Report &b) { return orderOf(a) < orderOf(b); });
}

Merged merge(ArrayRef<const FunctionReport *> functions) {
  std::map<std::tuple<std::string, unsigned, std::string>, std::vector<const FunctionReport *>>
      views;
  for (const FunctionReport *function : functions)
    views[{function->place.file, function->place.offset, function->name}].push_back(function);
  Merged merged;
  std::map<std::pair<std::string, unsigned>, unsigned> namesAt;
  for (const auto &[file, offset, name] : llvm::make_first_range(views))
    ++namesAt[{file, offset}];
  for (auto &[place, ofOneFunction] : views) {
    size_t first = merged.reports.size();
    mergeFunction(ofOneFunction, merged);
    // Macros make several functions of this text, and one's fix was not tried on the others.
    if (namesAt[{std::get<0>(place), std::get<1>(place)}] > 1)
      for (Report &report : llvm::drop_begin(merged.reports, first))
        report.fix.reset();
  }
  sortByPlace(merged.reports);
  merged.reports.erase(
      llvm::unique(merged.reports,
                   [](const Report &a, const Report &b) { return orderOf(a) == orderOf(b); }),
      merged.reports.end());
  return merged;
}

void withholdAwkwardFixes(llvm::MutableArrayRef<Report> reports) {
  for (Report &report : reports)
    if (report.fix && !report.fix->readsWell && report.severity == Severity::Remark)
      report.fix.reset();
}

static bool shareNewName(const Report &a, const Report &b) {
  return a.function == b.function && llvm::any_of(a.fix->newNames, [&](const std::string &name) {
           return llvm::is_contained(b.fix->newNames, name);
         });
}

bool fixesConflict(const Report &a, const Report &b) {
  return a.fixFile == b.fixFile && (a.fix->scope.touches(b.fix->scope) || shareNewName(a, b));
}

/// Unlike other programs, a round can take several insertions at one place.
static bool conflictInRound(const Report &a, const Report &b) {
  if (!a.fix->onlyNamesValues || !b.fix->onlyNamesValues || a.check != b.check)
    return fixesConflict(a, b);
  auto meetsOther = [&](const Edit &edit) {
    return llvm::any_of(b.fix->edits, [&](const Edit &it) {
      return it.span.touches(edit.span) && (it.span.begin < it.span.end || it.span != edit.span);
    });
  };
  return shareNewName(a, b) || llvm::any_of(a.fix->edits, meetsOther);
}

static std::vector<const Report *>
withoutConflicts(ArrayRef<const Report *> candidates,
                 llvm::function_ref<bool(const Report &, const Report &)> conflict) {
  std::vector<const Report *> chosen;
  std::map<llvm::StringRef, std::vector<const Report *>> byFile;
  for (const Report *candidate : candidates) {
    std::vector<const Report *> &neighbours = byFile[candidate->fixFile];
    if (llvm::any_of(neighbours, [&](const Report *it) { return conflict(*it, *candidate); }))
      continue;
    neighbours.push_back(candidate);
    chosen.push_back(candidate);
  }
  return chosen;
}

std::vector<const Report *> compatibleFixes(ArrayRef<const Report *> fixable) {
  std::vector<const Report *> candidates = fixable;
  llvm::stable_sort(candidates, [](const Report *a, const Report *b) {
    return std::pair(a->checkOrder, b->fix->urgency) < std::pair(b->checkOrder, a->fix->urgency);
  });
  return withoutConflicts(candidates, conflictInRound);
}

std::map<std::string, std::vector<Edit>> editsOf(ArrayRef<const Report *> fixes) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Report *report : fixes)
    llvm::append_range(byFile[report->fixFile], report->fix->edits);
  for (auto &[file, edits] : byFile)
    sortEdits(edits);
  return byFile;
}

std::vector<const Report *> fixesToHandOut(ArrayRef<Report> reports, bool withAssumed) {
  std::vector<const Report *> safe;
  std::vector<const Report *> assumed;
  for (const Report &report : reports)
    if (report.isFixOffered() && report.fix->isUtf8())
      (report.fix->isSafe() ? safe : assumed).push_back(&report);
  std::vector<const Report *> chosen = compatibleFixes(safe);
  if (withAssumed)
    llvm::append_range(chosen, assumed);
  return withoutConflicts(chosen, fixesConflict);
}

} // namespace clang::gputidy
