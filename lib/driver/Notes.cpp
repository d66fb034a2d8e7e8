#include "Notes.h"

#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

constexpr size_t MostMissingIncludesNamed = 5;

void printMissingIncludes(const Project &project) {
  llvm::SetVector<llvm::StringRef> missing;
  for (const Unit &unit : project.units)
    missing.insert_range(unit.report.missingIncludes);
  if (missing.empty())
    return;
  llvm::errs() << "Parsed without " << counted(missing.size(), "missing include") << ": "
               << printable(
                      llvm::join(missing.getArrayRef().take_front(MostMissingIncludesNamed), ", "))
               << (missing.size() > MostMissingIncludesNamed ? ", ...\n" : "\n");
}

void printUnknownTargets(const Project &project) {
  std::set<std::string> notes;
  std::set<std::string> wished;
  // A project with both kinds of source may set one target for all.
  for (const Unit &unit : project.units)
    wished.insert(unit.config->offloadArchs.begin(), unit.config->offloadArchs.end());
  for (const Unit &unit : project.units)
    wished.erase(unit.command.architecture);
  for (const Unit &unit : project.units) {
    const Command &command = unit.command;
    for (const std::string &note : unit.notes)
      notes.insert(displayPath(command.file) + ": " + note);
    if (command.flags.architecture.empty() && !command.flags.unknownArchitecture.empty())
      notes.insert("the target '" + command.flags.unknownArchitecture + "' is unknown, so " +
                   command.architecture + " stood in; choose another with --offload-arch");
    for (const std::string &wish : unit.config->offloadArchs)
      if (wished.contains(wish) && !unit.hasLeftAmd)
        notes.insert("'" + wish + "' is another vendor's target, so " + command.architecture +
                     " stood in");
    if (command.target().banks == 0)
      notes.insert("the banks and segments of '" + command.architecture +
                   "' are unknown, so gpu-bank-conflict and gpu-uncoalesced-access did not run");
  }
  for (const std::string &note : notes)
    llvm::errs() << "gpu-tidy: note: " << printable(note) << '\n';
}

void printUnmeasured(llvm::ArrayRef<Report> reports) {
  std::set<std::string> reasons;
  for (const Report &report : reports)
    if (report.fix && !report.isBug() && report.measurement->verdict == Verdict::NotMeasured)
      reasons.insert(report.measurement->reason);
  for (const std::string &reason : reasons)
    llvm::errs() << "gpu-tidy: note: left out as not-measured: " << printable(reason) << '\n';
}

void printProfile(const Project &project) {
  std::vector<double> seconds(allChecks().size() + 1);
  for (const Unit &unit : project.units)
    for (auto [total, part] : llvm::zip(seconds, unit.report.seconds))
      total += part;
  for (auto [index, total] : llvm::enumerate(seconds))
    llvm::errs() << llvm::formatv("{0,9:f4} s  {1}\n", total,
                                  index < allChecks().size() ? allChecks()[index].name
                                                             : "shared analyses");
}

void printForeignHeaders(const Project &project, const Outcome &outcome) {
  for (const std::string &header : project.foreignHeaders())
    llvm::errs() << printable(outcome.nameOf(header))
                 << ": note: not fixed, as it is in a submodule or outside the git work tree of "
                    "the sources; name it to fix it\n";
}

void printUnexportable(const Outcome &outcome, bool withAssumed) {
  for (const Report &report : outcome.reports)
    if (report.isFixOffered() && !report.fix->isUtf8() && (withAssumed || report.fix->isSafe()))
      llvm::errs()
          << printable(outcome.nameOf(report.place.file)) << ':' << report.place.line
          << ": note: the fix of " << report.check
          << " is not exported, as its text is not UTF-8; --fix or --fix-notes can apply it\n";
}

} // namespace clang::gputidy
