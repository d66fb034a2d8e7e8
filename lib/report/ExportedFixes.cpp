#include "JsonText.h"
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/report/Formats.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

static tooling::DiagnosticMessage messageAt(const Place &place, StringRef text) {
  tooling::DiagnosticMessage message(jsonText(text));
  message.FilePath = place.file;
  message.FileOffset = place.offset;
  return message;
}

std::string exportedFixes(const Outcome &outcome, bool withAssumed) {
  std::vector<const Report *> chosen = fixesToHandOut(outcome.reports, withAssumed);

  tooling::TranslationUnitDiagnostics exported;
  for (const Report &report : outcome.reports) {
    if (exported.MainSourceFile.empty())
      exported.MainSourceFile = report.place.file;
    auto level = report.severity == Severity::Warning ? tooling::Diagnostic::Warning
                                                      : tooling::Diagnostic::Remark;
    tooling::Diagnostic &diagnostic = exported.Diagnostics.emplace_back(
        report.check, report.isError ? tooling::Diagnostic::Error : level,
        llvm::sys::path::parent_path(report.place.file));
    diagnostic.Message = messageAt(report.place, report.message);
    for (const PlacedNote &note : report.notes)
      diagnostic.Notes.push_back(messageAt(note.place, note.message));
    if (report.fixKind() == "assumed")
      diagnostic.Notes.push_back(messageAt(report.place, report.fixDescription()));
    if (!llvm::is_contained(chosen, &report))
      continue;
    tooling::DiagnosticMessage &holder =
        report.fix->isSafe() ? diagnostic.Message : diagnostic.Notes.back();
    for (const Edit &edit : report.fix->edits)
      llvm::cantFail(holder.Fix[report.fixFile].add(
          {report.fixFile, edit.span.begin, edit.span.end - edit.span.begin, edit.text}));
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::yaml::Output yaml(stream);
  yaml << exported;
  return text;
}

} // namespace clang::gputidy
