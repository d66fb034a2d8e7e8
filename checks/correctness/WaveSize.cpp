#include "../support/WitnessNotes.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

namespace {

/// The message takes the code, the target and its lanes. The witness takes a thread and a number.
std::pair<const char *, const char *> patternsFor(WaveFlaw::Kind kind) {
  switch (kind) {
  case WaveFlaw::Kind::NarrowedBallot:
    return {"{0} is cut to 32 bits, but a wave of {1} has {2} lanes",
            "the votes of lanes 32 to 63 are lost"};
  case WaveFlaw::Kind::NarrowLaneBit:
    return {"{0} builds a lane mask in 32 bits, but a wave of {1} has {2} lanes",
            "{0} shifts by {1}"};
  case WaveFlaw::Kind::MixedSizes:
    return {"{0} mixes groups of 32 with warpSize, which is {2} on {1}",
            "{0} is lane {1} of its wave, but counts as one of the next 32"};
  case WaveFlaw::Kind::SpansGroups:
    return {"{0} spans the {2} lanes of a wave of {1}, but the code works in groups of 32",
            "{0} gets the value of lane {1}, which is in the other group; pass a width of 32"};
  case WaveFlaw::Kind::JoinsGroups:
    return {"{0} joins all {2} lanes of a wave of {1}, but the code works in groups of 32",
            "lanes 0 and 32 each take the result for that of their own group"};
  case WaveFlaw::Kind::HalfReduction:
    return {"{0} starts a reduction of 32 lanes, but a wave of {1} has {2}",
            "lane 0 never gets the values of lanes 32 to 63"};
  case WaveFlaw::Kind::FarDistance:
    return {"{0} reaches beyond a wave of {1}, which has {2} lanes", "the distance is {1}"};
  case WaveFlaw::Kind::WideWidth:
    return {"{0} is wider than a wave of {1}, which has {2} lanes", "the width is {1}"};
  case WaveFlaw::Kind::MaskAsValue:
    return {"{0} shuffles its mask: this function takes none, on {1} or elsewhere",
            "every lane gets the mask, and the value is taken for a lane or a distance"};
  }
  llvm_unreachable("all kinds are handled");
}

void run(CheckContext &context) {
  for (const WaveFlaw &flaw : context.hazards.in(context.facts.function).waveFlaws) {
    auto [message, witness] = patternsFor(flaw.kind);
    std::vector<Note> notes;
    if (flaw.other)
      notes.push_back({flaw.other->getBeginLoc(), flaw.kind == WaveFlaw::Kind::HalfReduction
                                                      ? "one lane acts for the whole wave here"
                                                      : "one lane acts for each 32 here"});
    context.report(findingFor(
        flaw,
        llvm::formatv(false, message, context.quote(*flaw.deed.expr), targetNameOf(context),
                      context.threads.target.waveSize),
        llvm::formatv(false, witness, flaw.deed.thread, toString(flaw.number)), std::move(notes)));
  }
}

} // namespace

extern const CheckInfo WaveSize = {.name = "gpu-wave-size",
                                   .category = Category::Correctness,
                                   .summary =
                                       "code that takes a wave to have another number of lanes",
                                   .run = run};

} // namespace clang::gputidy
