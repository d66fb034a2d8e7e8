#include "Coverage.h"

#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {
namespace {

using Spot = std::pair<std::string, unsigned>;

Spot spotOf(const Place &place) { return {place.file, place.offset}; }

Place placeAt(const std::string &file, unsigned offset) {
  std::string text = llvm::expectedToOptional(readFile(file)).value_or("");
  llvm::StringRef before = llvm::StringRef(text).take_front(offset);
  return {file, offset, 0, static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(before.size() - before.rfind('\n'))};
}

/// Those that no single parse can tell.
void addGapsOfFiles(const std::deque<Unit> &units, std::set<std::string> unread,
                    SourceScanner &scanner, std::vector<Gap> &gaps) {
  for (const Unit &unit : units) {
    for (const ParsedFile &file : unit.report.files)
      unread.erase(file.path);
    // Its failure is reported, and says nothing of what it includes.
    if (!unit.report.failures.empty())
      unread.clear();
    if (isHeaderName(unit.command.file) && !unit.report.compileErrors.empty() &&
        unit.report.missingIncludes.empty())
      gaps.push_back(
          {Gap::Kind::NoIncluder, placeAt(canonicalPath(unit.command.file), 0), "",
           "this header does not parse alone (" + unit.report.compileErrors.front() +
               "), and no source was found to include it. Name one, or give its folders with -p"});
  }
  for (const std::string &header : unread)
    if (auto kernel = scanner.outline(header).firstKernel)
      gaps.push_back({Gap::Kind::InactiveCode, placeAt(header, *kernel), "",
                      "the preprocessor left out every include of this file's kernels. Lint again "
                      "with the macro, or the target, that they need"});
}

} // namespace

std::vector<Gap> gapsOf(const std::deque<Unit> &units, const std::set<std::string> &mayBeIncluded,
                        SourceScanner &scanner) {
  std::vector<Gap> gaps;
  std::set<Spot> seen;
  std::set<Spot> launched;
  for (const Unit &unit : units) {
    llvm::append_range(gaps, unit.report.gaps);
    for (const FunctionReport &function : unit.report.functions) {
      seen.insert(spotOf(function.place));
      if (!function.isPattern)
        launched.insert(spotOf(function.place));
    }
    for (const Gap &gap : unit.report.gaps)
      if (gap.kind == Gap::Kind::LostLaunch)
        launched.insert(spotOf(gap.place));
  }
  // An emptied body is a gap only if every parse of its file says so.
  auto isActiveSomewhere = [&](const Gap &gap) {
    return llvm::any_of(units, [&](const Unit &unit) {
      return llvm::any_of(unit.report.functions,
                          [&](const FunctionReport &it) {
                            return it.name == gap.subject && it.place.file == gap.place.file;
                          }) &&
             llvm::none_of(unit.report.gaps,
                           [&](const Gap &it) { return spotOf(it.place) == spotOf(gap.place); });
    });
  };
  llvm::erase_if(gaps, [&](const Gap &it) {
    return (it.kind == Gap::Kind::Uninstantiated && launched.contains(spotOf(it.place))) ||
           (it.kind == Gap::Kind::InactiveCode &&
            (seen.contains(spotOf(it.place)) || isActiveSomewhere(it)));
  });
  addGapsOfFiles(units, mayBeIncluded, scanner, gaps);
  auto identity = [](const Gap &it) { return std::tie(it.place.file, it.place.offset, it.kind); };
  std::ranges::stable_sort(gaps, {}, identity);
  gaps.erase(std::ranges::unique(gaps, {}, identity).begin(), gaps.end());
  return gaps;
}

} // namespace clang::gputidy
