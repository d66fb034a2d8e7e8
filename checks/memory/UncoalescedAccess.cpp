#include "../support/LanePicture.h"
#include "../support/OneCause.h"
#include "../support/Wording.h"
#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Strides.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Lane = AccessPattern::Lane;

/// The caches absorb most of a stride of 2, or of one whose gaps the next iterations fill.
constexpr double CacheRelief = 4;

std::string pictureNote(const AccessPattern &pattern, const SampleWave &wave,
                        const Target &target) {
  auto byte = [&](const Lane &it) {
    std::string text = wave.print(it.distance + (it.offset - pattern.lanes.front().offset));
    llvm::erase(text, ' ');
    return text.empty() ? "?" : text;
  };
  auto segment = [&](const Lane &it) {
    return toString(divideRoundingDown(it.offset, target.segmentBytes) -
                    divideRoundingDown(pattern.lanes.front().offset, target.segmentBytes));
  };
  return "in " + describe(wave) + ":" +
         (pattern.isExact() ? pictureOf(pattern, {{"byte", byte}, {"segment", segment}})
                            : pictureOf(pattern, {{"byte", byte}}));
}

std::optional<Finding> findingFor(const AccessPattern &pattern, const Stmt &spelling,
                                  const SampleWave &wave, CheckContext &context) {
  const Target &target = context.threads.target;
  Finding finding{.range = spelling.getSourceRange()};
  if (pattern.state == LaneValues::State::Loaded &&
      pattern.activeLanes >= FewestAddressesThatWaste) {
    finding.message = "the address of " + context.quote(spelling) +
                      " comes from data that each lane loads, so each may touch its own segment";
    finding.variant = "data-dependent";
    return finding;
  }
  if (!pattern.hasGaps || !wastesSegments(pattern, target))
    return std::nullopt;
  std::string stride = pattern.stride.isKnown() ? laneStrideOf(pattern, wave) : "";
  SegmentCount count = segmentsOf(pattern, target);
  finding.severity = Severity::Warning;
  finding.cost = TrafficCost * (count.touched - count.fewest) / count.fewest;
  finding.variant = stride.empty() ? "gaps between lanes" : "a lane stride of " + stride;
  if (!stride.empty() && !StringRef(stride).ends_with(" bytes"))
    finding.variant += " elements";
  finding.message =
      llvm::formatv("{0} has {1}: a wave touches {2}{3} segments of {4} bytes where {5} would do",
                    context.quote(spelling), finding.variant, pattern.isExact() ? "" : "up to ",
                    count.touched, target.segmentBytes, count.fewest);
  finding.notes.push_back({spelling.getBeginLoc(), pictureNote(pattern, wave, target)});
  finding.wave = waveOverSegments(pattern, target);
  return finding;
}

void weigh(const RecordAccesses &record, const StrideCause &cause, Finding &finding,
           CheckContext &context) {
  AccessPattern together = record.pattern;
  together.size = record.coveredBytes;
  const Stmt &at = *record.members.front()->at;
  if (together.size > record.pattern.size &&
      (together.stride == together.size || !wastesSegments(together, context.threads.target))) {
    finding.severity = Severity::Remark;
    finding.message += "; with the accesses beside it, it covers a record of " +
                       toString(record.coveredBytes) + " bytes";
  } else if (usesMostFields(record, context.facts)) {
    finding.severity = Severity::Remark;
    finding.message += "; the function uses most fields of that record";
  } else if (isSparseStore(*record.members.front(), context.facts, context.threads)) {
    finding.severity = Severity::Remark;
    finding.message += ", if the data let all lanes store at once";
  } else if (cause.isOfShortRow) {
    finding.severity = Severity::Remark;
    finding.message += ", unless its rows are short";
  } else if (cause.isLone) {
    finding.severity = Severity::Remark;
    finding.message += ", unless that stride is 1";
  } else if (cause.opposite) {
    finding.notes.push_back(
        {cause.opposite->lvalue->getBeginLoc(),
         context.quote(*cause.opposite->lvalue) +
             " runs the other way, so exchanging the lanes with " +
             (cause.unitAxis ? "another axis" : "the loop") +
             " would only move the stride; a tile in shared memory would cure both"});
  } else if (cause.unitAxis) {
    finding.notes.push_back({finding.range.getBegin(),
                             llvm::formatv("threadIdx.{0} walks it by one element, so exchanging "
                                           "that axis with threadIdx.x would cure it",
                                           "xyz"[*cause.unitAxis])});
  } else if (cause.unitLoop) {
    finding.notes.push_back(
        {finding.range.getBegin(),
         describe(*cause.unitLoop, at, context) +
             " walks it by one element, so letting the lanes share out that loop would cure it"});
  }
}

/// By the next iterations, or by the block's other rows.
bool isSoonUsed(const StrideCause &cause, const RecordAccesses &record, FunctionFacts &facts) {
  const Access &access = *record.members.front();
  if (auto stride = record.pattern.stride.constant(); stride && cause.unitAxis)
    return magnitude(*stride) <= record.pattern.size * record.wave->shape.extents[*cause.unitAxis];
  return cause.unitLoop && !cause.unitAxis && !cause.opposite &&
         (cause.unitLoop == facts.loops.around(*access.at) || facts.tripsOf(*cause.unitLoop).exact);
}

void run(CheckContext &context) {
  FunctionFacts &facts = context.facts;
  if (context.threads.target.segmentBytes == 0)
    return;
  OneCause<std::tuple<Polynomial, std::string, Severity>> causes(context, "has the same stride");
  for (const RecordAccesses &record : accessesBySpace(Space::Global, facts, context.threads)) {
    const Access &access = *record.members.front();
    auto finding = findingFor(record.pattern, access.spelling(), *record.wave, context);
    // In a template that nothing instantiates, the stride may well be 1.
    if (!finding || (record.pattern.hasGaps && !record.pattern.isExact() &&
                     facts.symbols.mentionsTemplateParameter(facts.values.addressOf(access))))
      continue;
    StrideCause cause = strideCauseOf(record, facts);
    if (finding->severity == Severity::Warning)
      weigh(record, cause, *finding, context);
    if (isSoonUsed(cause, record, facts) || finding->cost <= TrafficCost)
      finding->cost /= CacheRelief;
    causes.add({record.pattern.stride.isKnown() ? Polynomial() : cause.lanePart, finding->variant,
                finding->severity},
               access.spelling(), *finding);
  }
  causes.report();
  if (hasAny(facts.effects.effectsIn(*facts.function.getBody()), Effect::Opaque))
    for (SampleWave &wave = context.threads.waves.firstIn(facts);
         const BufferAccess &it : findBufferAccesses(facts, wave))
      if (auto finding = findingFor(it.pattern, *it.call, wave, context))
        context.report(std::move(*finding));
}

} // namespace

extern const CheckInfo UncoalescedAccess = {
    .name = "gpu-uncoalesced-access",
    .category = Category::Performance,
    .summary = "neighbouring lanes that touch global memory far apart",
    .run = run,
    .leastWaste = 0.24};

} // namespace clang::gputidy
