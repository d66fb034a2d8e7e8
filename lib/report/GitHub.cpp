// Workflow commands, which GitHub Actions shows as annotations.
#include "Measured.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

using llvm::StringRef;

static std::string escaped(StringRef text, StringRef reserved = "") {
  std::string result;
  for (char c : text)
    result += c == '%' || c == '\r' || c == '\n' || reserved.contains(c)
                  ? "%" + llvm::toHex(StringRef(&c, 1))
                  : std::string(1, c);
  return printable(result);
}

static void annotate(StringRef level, const Place &place, StringRef title, StringRef message,
                     const Outcome &outcome, llvm::raw_ostream &out) {
  out << "::" << level << " file=" << escaped(displayPath(place.file), ":,")
      << ",line=" << place.line << ",col=" << outcome.positionIn(place.file, place.offset).column
      << ",title=" << title << "::" << escaped(message) << '\n';
}

void printGitHub(const Outcome &outcome, llvm::raw_ostream &out) {
  for (const Report &report : outcome.reports)
    annotate(levelOf(report) == "remark" ? "notice" : levelOf(report), report.place, report.check,
             report.message + (report.fix ? "\n" + fixOffer(report) : "") +
                 (report.fix && report.measurement ? "\n" + describe(*report.measurement) : ""),
             outcome, out);
  for (const FunctionReport &function : outcome.skipped)
    annotate("notice", function.place, "gpu-tidy", skipMessage(function), outcome, out);
  for (const Gap &gap : outcome.gaps)
    annotate("notice", gap.place, "gpu-tidy", gapMessage(gap), outcome, out);
  for (const std::string &error : outcome.errors)
    out << "::error title=gpu-tidy::" << escaped(error) << '\n';
}

} // namespace clang::gputidy
