#include "gpu-tidy/findings/Reports.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

llvm::StringRef Report::fixKind() const {
  if (!fix)
    return "none";
  return fix->isSafe() ? "safe" : "assumed";
}

std::string Report::fixDescription() const {
  if (!fix)
    return "";
  return fix->title +
         (fix->isSafe() ? "" : ", assuming that " + llvm::join(fix->assumptions, ", and that "));
}

bool UnitReport::includes(llvm::StringRef path) const {
  return llvm::any_of(files, [&](const ParsedFile &file) { return file.path == path; });
}

llvm::ArrayRef<Meaning> UnitReport::meaningsIn(llvm::StringRef path) const {
  auto found = llvm::find_if(meanings, [&](const FileMeanings &it) { return it.path == path; });
  return found == meanings.end() ? llvm::ArrayRef<Meaning>() : llvm::ArrayRef(found->meanings);
}

void transfer(Archive &archive, Span &it) { archive(it.begin, it.end); }

void transfer(Archive &archive, Edit &it) { archive(it.span, it.text); }

void transfer(Archive &archive, Fix &it) {
  archive(it.title, it.edits, it.assumptions, it.scope, it.newNames, it.urgency, it.effect,
          it.readsWell, it.changesTypes, it.sources, it.onlyNamesValues);
}

void transfer(Archive &archive, Place &it) {
  archive(it.file, it.offset, it.length, it.line, it.column);
}

void transfer(Archive &archive, PlacedNote &it) { archive(it.place, it.message); }

void transfer(Archive &archive, KernelUse &it) {
  archive(it.unit, it.symbol, it.name, it.launches);
}

void transfer(Archive &archive, Report &it) {
  archive(it.check, it.category, it.checkOrder, it.severity, it.isError, it.place,
          it.spellingOffset, it.function, it.message, it.variant, it.needsAllInstances, it.notes,
          it.fix, it.fixFile, it.kernelNames, it.targets, it.loops, it.kernels, it.predicted,
          it.measurement, it.waste, it.wave, it.race);
}

void transfer(Archive &archive, AccessReport &it) {
  archive(it.text, it.line, it.kind, it.invariantIndices, it.varyingDimension, it.stride,
          it.whyNoStride, it.laneStride);
}

void transfer(Archive &archive, LoopReport &it) {
  archive(it.line, it.column, it.depth, it.keyword, it.counter, it.step, it.constant, it.bound,
          it.symbolic, it.divisor, it.assumesNoWrap, it.whyNotConstant, it.accesses, it.vectorWidth,
          it.whyNotVectorizable, it.shiftGroups, it.pragmas);
}

void transfer(Archive &archive, FunctionReport &it) {
  archive(it.place, it.name, it.instance, it.target, it.isKernel, it.isPattern, it.whySkipped,
          it.reports, it.loops, it.facts, it.compiled, it.drafts);
}

void transfer(Archive &archive, UnitReport &it) {
  archive(it.failures, it.functions, it.gaps, it.unsetSwitches, it.hasPtx, it.files,
          it.compileErrors, it.missingIncludes, it.seconds, it.meanings, it.isFromCache);
}

} // namespace clang::gputidy
