#include "WitnessNotes.h"

#include "clang/Basic/TargetInfo.h"

namespace clang::gputidy {

std::string describe(const Deed &deed) {
  StringRef writing = deed.reads ? "updates " : "writes ";
  return (deed.writes ? writing.str() : "reads ") + deed.element + deed.iteration;
}

void addCallNotes(ArrayRef<const Stmt *> calls, std::vector<Note> &notes) {
  for (const Stmt *call : calls)
    if (llvm::none_of(notes, [&](const Note &it) { return it.location == call->getBeginLoc(); }))
      notes.push_back({call->getBeginLoc(), "by way of this call"});
}

Finding findingFor(const Flaw &flaw, std::string message, std::string witness,
                   std::vector<Note> others) {
  Finding finding{.range = flaw.deed.expr->getSourceRange(),
                  .severity = flaw.isRemark ? Severity::Remark : Severity::Warning,
                  .message = std::move(message),
                  .notes = {{flaw.deed.expr->getBeginLoc(), std::move(witness) + flaw.values}}};
  addCallNotes(flaw.deed.calls, finding.notes);
  llvm::move(others, std::back_inserter(finding.notes));
  for (const Expr *fellow : flaw.fellows)
    finding.notes.push_back({fellow->getBeginLoc(), "and likewise here"});
  return finding;
}

std::string targetNameOf(const CheckContext &context) {
  StringRef parsedFor = context.facts.context.getTargetInfo().getTargetOpts().CPU;
  return (targetNamed(parsedFor) ? parsedFor : defaultArchitecture(context.settings.dialect)).str();
}

} // namespace clang::gputidy
