#include "JsonText.h"
#include "Measured.h"
#include "ResourceTable.h"
#include "gpu-tidy/findings/Ranking.h"
#include "gpu-tidy/report/Formats.h"

namespace clang::gputidy {

using llvm::json::Value;

static Value textOrNull(const std::string &text) {
  return text.empty() ? Value(nullptr) : jsonText(text);
}

static Value numberOrNull(llvm::StringRef digits) {
  std::uint64_t number = 0;
  return digits.getAsInteger(10, number) ? Value(nullptr) : number;
}

static void printAccess(const AccessReport &access, llvm::json::OStream &json) {
  json.attribute("text", jsonText(access.text));
  json.attribute("line", access.line);
  json.attribute("kind", access.kind);
  json.attributeArray("invariant_indices", [&] {
    for (char isInvariant : access.invariantIndices)
      json.value(isInvariant != 0);
  });
  json.attribute("varying_dimension",
                 access.varyingDimension < 0 ? Value(nullptr) : access.varyingDimension);
  json.attribute("stride", textOrNull(access.stride));
  json.attribute("why_no_stride", textOrNull(access.whyNoStride));
  json.attribute("lane_stride", textOrNull(access.laneStride));
}

static void printLoop(const LoopReport &loop, llvm::json::OStream &json) {
  json.attribute("line", loop.line);
  json.attribute("column", loop.column);
  json.attribute("depth", loop.depth);
  json.attribute("keyword", loop.keyword);
  json.attribute("counter", textOrNull(loop.counter));
  json.attribute("step", textOrNull(loop.step));
  json.attributeObject("trip_count", [&] {
    json.attribute("constant", numberOrNull(loop.constant));
    json.attribute("bound", numberOrNull(loop.bound));
    json.attribute("symbolic", textOrNull(loop.symbolic));
    json.attribute("divisor", numberOrNull(loop.divisor));
    json.attribute("assumes_no_wrap", loop.assumesNoWrap);
    json.attribute("why_not_constant", textOrNull(loop.whyNotConstant));
  });
  json.attributeArray("accesses", [&] {
    for (const AccessReport &access : loop.accesses)
      json.object([&] { printAccess(access, json); });
  });
  json.attribute("vectorizable", loop.vectorWidth > 0);
  json.attribute("vector_width", loop.vectorWidth > 0 ? Value(loop.vectorWidth) : nullptr);
  json.attribute("why_not_vectorizable", textOrNull(loop.whyNotVectorizable));
  json.attribute("shift_groups", loop.shiftGroups);
  json.attributeArray("pragmas", [&] {
    for (const std::string &pragma : loop.pragmas)
      json.value(jsonText(pragma));
  });
}

static void printLoops(const Outcome &outcome, llvm::json::OStream &json) {
  for (const FunctionReport &function : outcome.explained)
    for (const LoopReport &loop : function.loops)
      json.object([&] {
        json.attribute("file", jsonText(outcome.nameOf(function.place.file)));
        json.attribute("function", jsonText(function.name));
        json.attribute("instantiation", textOrNull(function.instance));
        printLoop(loop, json);
      });
}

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
  auto measurements = measurementsAsJson(outcome);
  json.object([&] {
    json.attribute("version", 1);
    objects("findings", outcome.reports, [&](const Report &report) {
      json.attribute("check", report.check);
      json.attribute("category", nameOf(report.category));
      json.attribute("severity", nameOf(report.severity));
      json.attribute("rank", report.rank > 0 ? Value(report.rank) : nullptr);
      json.attribute("waste",
                     report.rank > 0 && !report.isBug() ? Value(wasteOf(report)) : nullptr);
      json.attribute("treated_as_error", report.isError);
      place(report.place);
      json.attribute("function", jsonText(report.function));
      strings("kernels", report.kernelNames);
      strings("targets", report.targets);
      json.attribute("message", jsonText(report.message));
      json.attribute("fix", report.fixKind());
      strings("assumptions",
              report.fix ? llvm::ArrayRef(report.fix->assumptions) : llvm::ArrayRef<std::string>());
      objects("notes", report.notes, [&](const PlacedNote &note) {
        place(note.place);
        json.attribute("message", jsonText(note.message));
      });
      if (report.measurement) {
        json.attribute("verdict", nameOf(report.measurement->verdict));
        json.attribute("measurement", std::move(measurements[&report]));
      }
    });
    objects("skipped", outcome.skipped, [&](const FunctionReport &function) {
      place(function.place);
      json.attribute("function", jsonText(function.name));
      json.attribute("kernel", function.isKernel);
      json.attribute("reason", jsonText(function.whySkipped));
    });
    objects("gaps", outcome.gaps, [&](const Gap &gap) {
      place(gap.place);
      json.attribute("kind", nameOf(gap.kind));
      json.attribute("reason", jsonText(gap.reason));
    });
    if (outcome.resources)
      objects("kernels", *outcome.resources,
              [&](const KernelResources &row) { printKernel(row, outcome, json); });
    if (outcome.explainsLoops)
      json.attributeArray("loops", [&] { printLoops(outcome, json); });
    strings("errors", outcome.errors);
    json.attributeObject("summary", [&] {
      json.attribute("files", outcome.files);
      json.attribute("kernels", outcome.kernels);
      json.attribute("kernels_skipped", outcome.skippedKernels);
      json.attribute("gaps", outcome.gaps.size());
      if (outcome.resources)
        json.attribute("instantiations_left_out", outcome.instantiationsLeftOut);
    });
  });
  out << '\n';
}

} // namespace clang::gputidy
