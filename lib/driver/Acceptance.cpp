#include "Acceptance.h"

#include "gpu-tidy/report/Words.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

static llvm::Error load(llvm::Expected<std::string> text, llvm::StringRef path,
                        std::optional<Baseline> &baseline) {
  return text ? Baseline::parse(*text, path).moveInto(baseline) : text.takeError();
}

/// Such as "2 findings, 1 gap". Those with a count of 0 are left out.
static std::string countedAll(std::initializer_list<std::pair<size_t, llvm::StringRef>> counts) {
  std::vector<std::string> parts;
  for (auto [count, noun] : counts)
    if (count > 0)
      parts.push_back(counted(count, noun));
  return llvm::join(parts, ", ");
}

llvm::Expected<Baselines> Baselines::open(const RunOptions &options) {
  Baselines baselines;
  baselines.isOff = !options.writeBaseline.empty();
  if (!baselines.isOff && !options.baseline.empty())
    if (llvm::Error error =
            load(readFileOrPipe(options.baseline), options.baseline, baselines.given))
      return error;
  return baselines;
}

Baseline *Baselines::baselineFor(const Place &place, const Project &project, Outcome &outcome) {
  const std::string &path = project.configOf(place.file).baseline;
  if (given || isOff || path.empty())
    return given ? &*given : nullptr;
  auto [entry, isNew] = configured.try_emplace(path);
  if (llvm::Error error =
          isNew ? load(readFile(path), path, entry->second) : llvm::Error::success())
    outcome.errors.push_back(llvm::toString(std::move(error)));
  return entry->second ? &*entry->second : nullptr;
}

std::string Baselines::hideAccepted(const Project &project, Outcome &outcome) {
  size_t findings = std::erase_if(outcome.reports, [&](const Report &it) {
    Baseline *baseline = baselineFor(it.place, project, outcome);
    bool isOld = baseline && baseline->take(it, outcome);
    if (isOld)
      accepted.emplace(it.place.file, it.place.line, it.check);
    return isOld;
  });
  for (const Report &report : outcome.reports)
    accepted.erase({report.place.file, report.place.line, report.check});
  auto isAccepted = [&](const auto &it) {
    Baseline *baseline = baselineFor(it.place, project, outcome);
    return baseline && baseline->take(it);
  };
  std::string hidden = countedAll({{findings, "finding"},
                                   {std::erase_if(outcome.skipped, isAccepted), "skipped function"},
                                   {std::erase_if(outcome.gaps, isAccepted), "gap"}});
  return hidden.empty() ? "" : "The baseline hides " + hidden + ".\n";
}

llvm::Expected<std::string> writeBaseline(const Outcome &outcome, const RunOptions &options) {
  const std::string &path = options.writeBaseline;
  std::string old = llvm::expectedToOptional(readFile(path)).value_or("");
  Baseline::Written written = Baseline::write(outcome, path, old);
  if (llvm::Error error = replaceFile(canonicalPath(path), written.text))
    return error;
  std::string summary = "Wrote " + counted(outcome.reports.size(), "finding");
  if (outcome.resources)
    summary +=
        " and the figures of " +
        counted(llvm::count_if(*outcome.resources, std::mem_fn(&KernelResources::isCompiled)),
                "kernel");
  summary += " to " + printable(path) + ".\n";
  if (written.keptKernels > 0)
    summary += "It keeps the figures of " + counted(written.keptKernels, "kernel") +
               " that this run did not compile.\n";
  return summary;
}

void failOnUnseen(const Project &project, Outcome &outcome) {
  for (const std::string &file : outcome.unreadable)
    if (llvm::any_of(outcome.skipped, [&](const FunctionReport &it) {
          return it.isKernel && it.place.file == file;
        }))
      outcome.errors.push_back(outcome.nameOf(file) + ": none of its kernels could be analysed");
  auto isStrict = [&](const auto &it) { return project.configOf(it.place.file).isStrict; };
  std::string unseen = countedAll({{llvm::count_if(outcome.skipped, isStrict), "skipped function"},
                                   {llvm::count_if(outcome.gaps, isStrict), "gap"}});
  if (!unseen.empty())
    outcome.errors.push_back("the run is strict, and has " + unseen +
                             "; --write-baseline accepts what cannot be mended");
}

} // namespace clang::gputidy
