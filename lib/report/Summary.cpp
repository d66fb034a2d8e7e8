#include "gpu-tidy/findings/Ranking.h"
#include "gpu-tidy/report/Formats.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

using llvm::raw_ostream;

constexpr size_t MostWarningsNamed = 5;
constexpr size_t WidestMessage = 110;

static void printFixes(const Outcome &outcome, Severity severity, raw_ostream &out) {
  auto count = [&](bool isSafe) {
    return llvm::count_if(outcome.reports, [&](const Report &it) {
      return it.severity == severity && it.isFixOffered() && it.fix->isSafe() == isSafe;
    });
  };
  bool isWarning = severity == Severity::Warning;
  const char *subject =
      isWarning ? " for warnings: --min-severity=warning " : " for remarks, too: ";
  if (size_t safe = count(true))
    out << counted(safe, "safe fix") << subject << "--fix\n";
  if (size_t assumed = count(false))
    out << counted(assumed, "assumed fix") << subject
        << "--fix-notes; read the assumptions first\n";
}

void printTopWarnings(const Outcome &outcome, raw_ostream &out) {
  std::vector<const Report *> warnings = ranked(outcome.reports);
  if (warnings.size() < 2)
    return;
  llvm::MapVector<std::string, std::vector<const Report *>, std::map<std::string, unsigned>>
      byKernel;
  for (const Report *report : llvm::ArrayRef(warnings).take_front(MostWarningsNamed))
    byKernel[kernelOf(*report)].push_back(report);
  out << "Where to start:\n";
  for (const auto &[kernel, reports] : byKernel) {
    out << "  " << printable(kernel) << '\n';
    for (const Report *report : reports) {
      llvm::StringRef message = report->message;
      out << llvm::formatv("    {0}. {1}, line {2}: {3}{4}\n", report->rank,
                           printable(outcome.nameOf(report->place.file)), report->place.line,
                           printable(message.take_front(WidestMessage)),
                           message.size() > WidestMessage ? "..." : "");
    }
  }
}

void printSummary(const Outcome &outcome, bool offersFixes, raw_ostream &out) {
  auto count = [&](auto predicate) { return llvm::count_if(outcome.reports, predicate); };
  size_t warnings = count([](const Report &it) { return it.severity == Severity::Warning; });
  size_t errors = count([](const Report &it) { return it.isError; });
  out << counted(outcome.kernels - outcome.skippedKernels, "kernel") << " analysed, "
      << outcome.skippedKernels << " skipped";
  if (size_t others =
          llvm::count_if(outcome.skipped, [](const FunctionReport &it) { return !it.isKernel; }))
    out << " (and " << counted(others, "device function") << ")";
  if (!outcome.gaps.empty())
    out << ", " << counted(outcome.gaps.size(), "gap");
  out << ", in " << counted(outcome.files, "file") << ": " << counted(warnings, "warning");
  if (errors > 0)
    out << " (" << errors << " treated as " << (errors == 1 ? "an error)" : "errors)");
  out << ", " << counted(outcome.reports.size() - warnings, "remark") << ".\n";
  if (offersFixes)
    for (Severity severity : {Severity::Warning, Severity::Remark})
      printFixes(outcome, severity, out);
}

} // namespace clang::gputidy
