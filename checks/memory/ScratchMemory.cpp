#include "../fixes/Pragmas.h"

#include "gpu-tidy/patterns/ScratchArrays.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Cause = ScratchUse::Cause;

/// A larger array would only spill once it is in registers.
constexpr Integer MostBytesInRegisters = 256;
constexpr unsigned LargestUnrolled = 8192;
/// For a cure that takes more than a pragma, or than a variable for the one element that a thread
/// uses.
constexpr double LeastWaste = 0.05;
constexpr double LeastWasteWithFix = 0.005;

std::string describe(const ScratchUse &use, CheckContext &context) {
  switch (use.cause) {
  case Cause::ThreadIndex:
    return "the index of " + context.quote(*use.place) + " depends on the thread";
  case Cause::Data:
    return "the index of " + context.quote(*use.place) + " comes from data";
  case Cause::RunTimeIndex:
    return "the index of " + context.quote(*use.place) +
           " follows a loop whose count only a run knows";
  case Cause::RolledLoop:
    return "the loop around " + context.quote(*use.place) + " will not be unrolled";
  case Cause::Escape:
    return std::string("its address goes to a function that is not inlined") +
           (isa<ParmVarDecl>(use.variable) && context.threads.target.vendor == Dialect::Cuda
                ? "; a const __grid_constant__ parameter needs no copy"
                : "");
  }
}

void run(CheckContext &context) {
  if (context.facts.function.isDependentContext())
    return;
  for (const ScratchUse &use : findScratchUses(context.facts, context.threads, context.optimizer)) {
    Finding finding{.range = use.place->getSourceRange(),
                    .severity = Severity::Warning,
                    .variant = toString(use.bytes) + " bytes"};
    finding.message =
        llvm::formatv("'{0}' is kept in scratch memory, {1} for each thread: {2}",
                      use.variable->getName(), finding.variant, describe(use, context));
    finding.notes.push_back({use.variable->getLocation(), "declared here"});
    // Each of its words is copied there.
    if (use.cause == Cause::Escape)
      finding.cost = MemoryCost * static_cast<double>(use.bytes) / sizeof(int);
    for (const Access *access : context.facts.effects.accessesTo(Origin::of(*use.variable)))
      if (access->lvalue && access->lvalue != use.place)
        finding.alsoAt.emplace_back(access->lvalue->getBeginLoc(), MemoryCost);
    if (use.cause == Cause::RolledLoop && use.bytes <= MostBytesInRegisters)
      finding.fix = unrollPragmaFix(*use.loop, LargestUnrolled, context);
    // An array that no thread could hold in registers is in memory by design.
    if (use.cause >= Cause::RunTimeIndex && use.cause != Cause::Escape &&
        use.bytes > MostBytesInRegisters)
      finding.severity = Severity::Remark;
    if (use.cause != Cause::ThreadIndex &&
        context.wasteOf(finding) < (finding.fix ? LeastWasteWithFix : LeastWaste))
      finding.severity = Severity::Remark;
    context.report(std::move(finding));
  }
}

} // namespace

extern const CheckInfo ScratchMemory = {.name = "gpu-scratch-memory",
                                        .category = Category::Performance,
                                        .summary =
                                            "a per-thread array that cannot stay in registers",
                                        .run = run};

} // namespace clang::gputidy
