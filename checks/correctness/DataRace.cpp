#include "../fixes/Barrier.h"
#include "../support/WitnessNotes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

namespace {

/// Takes the access.
const char *patternFor(const Race &race) {
  switch (race.kind) {
  case Race::Kind::EarlyRead:
    return race.isReportedFirst ? "{0} may still be unwritten when another thread reads it"
                                : "{0} is read while another thread may still write it";
  case Race::Kind::EarlyOverwrite:
    return "{0} is overwritten while other threads may still read it";
  case Race::Kind::TwoWrites:
    return "{0} is written by two threads in no fixed order";
  case Race::Kind::Update:
    return "{0} is updated by two threads at once, so one of the writes may be lost";
  }
  llvm_unreachable("all kinds are handled");
}

StringRef barrierBetween(const Race &race) {
  return race.reach == Race::Reach::Wave && !race.isRemark ? "__syncwarp" : "__syncthreads";
}

/// What would have to come between the two.
std::string missingFrom(const Race &race) {
  if (race.kind == Race::Kind::Update)
    return "an atomic operation";
  if (race.deed.expr == race.other.expr && !race.crossesIterations)
    return "an element for each thread";
  if (race.reach == Race::Reach::Grid)
    return "the end of the kernel";
  return barrierBetween(race).str() + "()";
}

StringRef causeOf(const Race &race) {
  if (race.reach == Race::Reach::Grid)
    return ": nothing orders two blocks";
  if (race.deed.expr == race.other.expr && !race.crossesIterations)
    return "";
  if (race.isRemark)
    return ": only the lock step of a wave orders them";
  if (race.reach == Race::Reach::Wave)
    return ": the lanes of a warp need __syncwarp() between the two";
  return race.crossesIterations ? ": no barrier ends the iteration" : ": no barrier comes between";
}

RacePicture::Side sideOf(const Deed &deed, const CheckContext &context) {
  return {
      deed.thread, describe(deed),
      context.facts.context.getSourceManager().getExpansionLineNumber(deed.expr->getBeginLoc())};
}

void run(CheckContext &context) {
  for (const Race &race : context.hazards.in(context.facts.function).races) {
    const Deed &other = race.other;
    Finding finding = findingFor(
        race,
        llvm::formatv(patternFor(race), context.quote(*race.deed.expr)).str() + causeOf(race).str(),
        llvm::formatv("{0} {1} here, while {2} {3}", other.thread, describe(other),
                      race.deed.thread, describe(race.deed)));
    finding.notes.front().location = other.expr->getBeginLoc();
    addCallNotes(other.calls, finding.notes);
    finding.fix = barrierFix(race, barrierBetween(race), context);
    // It yields to an instantiation in which a warp's barrier is not enough.
    if (race.reach == Race::Reach::Wave)
      finding.cost = 0;
    finding.race = {sideOf(other, context), sideOf(race.deed, context), missingFrom(race)};
    if (race.isReportedFirst)
      std::swap(finding.race.earlier, finding.race.later);
    context.report(std::move(finding));
  }
}

} // namespace

extern const CheckInfo DataRace = {
    .name = "gpu-data-race",
    .category = Category::Correctness,
    .summary = "two threads that touch the same bytes with nothing to order them",
    .run = run};

} // namespace clang::gputidy
