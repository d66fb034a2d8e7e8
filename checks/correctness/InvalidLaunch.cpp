#include "../support/WitnessNotes.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

namespace {

/// Takes the kernel, what is asked and allowed, the target and the extent.
const char *patternFor(BadLaunch::Kind kind) {
  switch (kind) {
  case BadLaunch::Kind::PastBounds:
    return "'{0}' is launched with {1} threads in a block, but its __launch_bounds__ allow {2}";
  case BadLaunch::Kind::TooManyThreads:
    return "'{0}' is launched with {1} threads in a block, but {3} allows {2}";
  case BadLaunch::Kind::LongAxis:
    return "'{0}' is launched with a {4} of {1}, but {3} allows {2}";
  case BadLaunch::Kind::Empty:
    return "'{0}' is launched with a {4} of 0, so the launch fails";
  case BadLaunch::Kind::TooMuchShared:
    return "'{0}' is launched with {1} bytes of shared memory in a block, but {3} allows it {2}";
  case BadLaunch::Kind::NoShared:
    return "'{0}' uses dynamic shared memory, but this launch gives it none";
  }
  llvm_unreachable("all kinds are handled");
}

void run(CheckContext &context) {
  const FunctionDecl &kernel = context.facts.function;
  for (const BadLaunch &launch : context.hazards.in(kernel).launches) {
    Finding finding{.range = launch.expr->getSourceRange(),
                    .severity = Severity::Warning,
                    .message =
                        llvm::formatv(false, patternFor(launch.kind), kernel.getNameAsString(),
                                      toString(launch.asked), toString(launch.allowed),
                                      targetNameOf(context), launch.extent)};
    if (launch.access)
      finding.notes.push_back({launch.access->getBeginLoc(), "the kernel uses it here"});
    if (launch.kind == BadLaunch::Kind::PastBounds)
      finding.notes.push_back({kernel.getLocation(), "the kernel is declared here"});
    addCallNotes(launch.calls, finding.notes);
    context.report(std::move(finding));
  }
}

} // namespace

extern const CheckInfo InvalidLaunch = {
    .name = "gpu-invalid-launch",
    .category = Category::Correctness,
    .summary = "a launch that fails, or that gives a kernel no shared memory",
    .run = run};

} // namespace clang::gputidy
