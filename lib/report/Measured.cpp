#include "Measured.h"

#include "JsonText.h"
#include "gpu-tidy/report/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace clang::gputidy {
namespace {

using llvm::json::Object;
using llvm::json::Value;

constexpr size_t SpillRow = 5;

double rounded(double figure) { return std::round(figure * 100) / 100; }

std::string shown(double figure) {
  return llvm::StringRef(llvm::formatv("{0:f2}", figure).str()).rtrim('0').rtrim('.').str();
}

std::string scopeOf(const KernelChange &change) {
  return change.loopLine == 0
             ? "per thread"
             : "per iteration of the loop on line " + std::to_string(change.loopLine);
}

/// Such as "instructions 41 -> 23, memory operations 3".
std::string rowsOf(const KernelChange &change, size_t begin, size_t end) {
  std::vector<std::string> rows;
  for (size_t index = begin; index < end; ++index) {
    Figures::Row before = change.before.rows()[index];
    Figures::Row after = change.after.rows()[index];
    if (before.value && after.value)
      rows.push_back(before.label.str() + " " + shown(*before.value) +
                     (before.value == after.value ? "" : " -> " + shown(*after.value)));
  }
  return llvm::join(rows, ", ");
}

std::string savingOf(const KernelChange &change) {
  if (change.before.instructions == 0)
    return rowsOf(change, SpillRow, SpillRow + 1);
  bool savesDoubles = change.before.doubleOperations != change.after.doubleOperations;
  return rowsOf(change, 0, savesDoubles ? 3 : 2) +
         (change.loopLine == 0 ? " per thread" : " per iteration");
}

Object asJson(const Figures &figures) {
  Object object;
  for (const Figures::Row &row : figures.rows())
    object[row.key] = row.value ? Value(rounded(*row.value)) : nullptr;
  return object;
}

Object asJson(const KernelChange &change) {
  return Object{{"kernel", jsonText(change.kernel)},
                {"architecture", change.architecture},
                {"compiler", change.compiler},
                {"counted_in", change.countsPtx ? "PTX" : "machine code"},
                {"verdict", nameOf(change.verdict)},
                {"reason", jsonText(change.reason)},
                {"per", change.loopLine == 0 ? "thread" : "iteration"},
                {"loop_line", change.loopLine == 0 ? Value(nullptr) : change.loopLine},
                {"before", asJson(change.before)},
                {"after", asJson(change.after)}};
}

} // namespace

std::string describe(const Measurement &measurement) {
  std::string text = nameOf(measurement.verdict).str() + ": " + measurement.reason;
  if (measurement.changes.empty())
    return text;
  const KernelChange &change = measurement.changes.front();
  bool hasCounts = change.before.instructions > 0;
  if (hasCounts)
    text += "\n" + scopeOf(change) + (change.countsPtx ? ", in PTX: " : ": ") +
            rowsOf(change, 0, Figures::ScopedRows);
  text += "\nin '" + change.kernel + "' on " + change.architecture + " (" + change.compiler +
          "): " + rowsOf(change, Figures::ScopedRows, change.before.rows().size());
  if (!change.before.vectorRegisters && llvm::StringRef(change.architecture).starts_with("sm_"))
    text += "; registers need a ptxas that knows the target";
  for (const KernelChange &other : llvm::drop_begin(measurement.changes))
    text += "\nin '" + other.kernel + "': " + nameOf(other.verdict).str() + ", " +
            (hasCounts ? rowsOf(other, 0, 2) : rowsOf(other, SpillRow, SpillRow + 2));
  if (measurement.kernels > measurement.changes.size())
    text += "\nnot measured in " +
            counted(measurement.kernels - measurement.changes.size(), "other kernel");
  return text;
}

std::vector<const Report *> rankedGains(const Outcome &outcome) {
  std::vector<const Report *> gains;
  for (const Report &report : outcome.reports)
    if (report.improves())
      gains.push_back(&report);
  llvm::stable_sort(gains, [](const Report *a, const Report *b) {
    return a->measurement->gain() > b->measurement->gain();
  });
  return gains;
}

std::map<const Report *, Object> measurementsAsJson(const Outcome &outcome) {
  std::map<const Report *, Object> objects;
  for (const Report &report : outcome.reports) {
    if (!report.measurement)
      continue;
    llvm::json::Array kernels;
    for (const KernelChange &change : report.measurement->changes)
      kernels.push_back(asJson(change));
    objects[&report] = Object{{"reason", jsonText(report.measurement->reason)},
                              {"predicted_severity", nameOf(report.predicted)},
                              {"gain", rounded(report.measurement->gain())},
                              {"rank", nullptr},
                              {"kernels_reached", report.measurement->kernels},
                              {"kernels", std::move(kernels)}};
  }
  for (auto [index, report] : llvm::enumerate(rankedGains(outcome)))
    objects[report]["rank"] = index + 1;
  return objects;
}

void printGains(const Outcome &outcome, llvm::raw_ostream &out) {
  std::vector<const Report *> gains = rankedGains(outcome);
  out << "\nThe figures are static counts from the compiled code, not timings.\n";
  for (auto [index, verdict] : llvm::enumerate(std::array{
           Verdict::Improves, Verdict::NoChange, Verdict::Regresses, Verdict::NotMeasured}))
    out << (index == 0 ? "Fixes: " : ", ")
        << llvm::count_if(outcome.reports,
                          [&](const Report &it) {
                            return it.fix && it.measurement && it.measurement->verdict == verdict;
                          })
        << " " << nameOf(verdict);
  out << (gains.empty() ? ".\n" : ".\nGains, by the share of the cost that the fix removes:\n");
  for (auto [index, report] : llvm::enumerate(gains)) {
    const KernelChange &change = report->measurement->changes.front();
    bool isUnseen = report->fix->effect == Fix::Effect::RemovesConflicts;
    out << llvm::formatv("{0,3}. {1,4}  ", index + 1,
                         isUnseen ? "?" : shown(std::round(100 * change.gain)) + "%")
        << printable(outcome.nameOf(report->place.file)) << ":" << report->place.line << ":"
        << report->place.column << ": " << (isUnseen ? "fewer bank conflicts" : savingOf(change))
        << " (" << report->check << ")\n";
  }
}

} // namespace clang::gputidy
