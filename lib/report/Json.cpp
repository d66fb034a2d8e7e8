#include "JsonText.h"
#include "gpu-tidy/report/Formats.h"

namespace clang::gputidy {

void printJson(const Outcome &outcome, llvm::raw_ostream &out) {
  llvm::json::OStream json(out, 2);
  auto place = [&](const Place &it) {
    json.attribute("file", jsonText(outcome.nameOf(it.file)));
    json.attribute("line", it.line);
    json.attribute("column", it.column);
  };
  auto objects = [&](llvm::StringRef key, const auto &items, auto write) {
    json.attributeArray(key, [&] {
      for (const auto &item : items)
        json.object([&] { write(item); });
    });
  };
  auto strings = [&](llvm::StringRef key, llvm::ArrayRef<std::string> items) {
    json.attributeArray(key, [&] {
      for (const std::string &item : items)
        json.value(jsonText(item));
    });
  };
  json.object([&] {
    json.attribute("version", 1);
    objects("findings", outcome.reports, [&](const Report &report) {
      json.attribute("check", report.check);
      json.attribute("severity", report.severity == Severity::Warning ? "warning" : "remark");
      json.attribute("treated_as_error", report.isError);
      place(report.place);
      json.attribute("function", jsonText(report.function));
      json.attribute("message", jsonText(report.message));
      json.attribute("fix", report.fixKind());
      strings("assumptions",
              report.fix ? llvm::ArrayRef(report.fix->assumptions) : llvm::ArrayRef<std::string>());
      objects("notes", report.notes, [&](const PlacedNote &note) {
        place(note.place);
        json.attribute("message", jsonText(note.message));
      });
    });
    objects("skipped", outcome.skipped, [&](const FunctionReport &function) {
      place(function.place);
      json.attribute("function", jsonText(function.name));
      json.attribute("kernel", function.isKernel);
      json.attribute("reason", jsonText(function.whySkipped));
    });
    strings("errors", outcome.errors);
    json.attributeObject("summary", [&] {
      json.attribute("files", outcome.files);
      json.attribute("kernels", outcome.kernels);
      json.attribute("kernels_skipped", outcome.skippedKernels);
    });
  });
  out << '\n';
}

} // namespace clang::gputidy
