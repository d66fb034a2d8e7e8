#include "gpu-tidy/findings/Ranking.h"

namespace clang::gputidy {

double wasteOf(const Report &report) {
  return report.improves() && report.fix->effect == Fix::Effect::Plain ? report.measurement->gain()
                                                                       : report.waste;
}

void rankWarnings(llvm::MutableArrayRef<Report> reports) {
  std::vector<Report *> warnings;
  for (Report &report : reports)
    if (report.rank = 0; report.severity == Severity::Warning)
      warnings.push_back(&report);
  std::ranges::stable_sort(warnings, std::greater(),
                           [](const Report *it) { return std::pair(it->isBug(), wasteOf(*it)); });
  for (auto [index, report] : llvm::enumerate(warnings))
    report->rank = index + 1;
}

std::vector<const Report *> ranked(llvm::ArrayRef<Report> reports) {
  std::vector<const Report *> warnings;
  for (const Report &report : reports)
    if (report.rank > 0)
      warnings.push_back(&report);
  std::ranges::sort(warnings, {}, &Report::rank);
  return warnings;
}

} // namespace clang::gputidy
