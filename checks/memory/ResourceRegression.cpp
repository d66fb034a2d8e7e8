#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/findings/KernelResources.h"

namespace clang::gputidy {

/// Gives the place. The compiler's figures and the baseline then say which kernels got worse.
static void run(CheckContext &context) {
  context.report({.range = context.facts.function.getLocation(), .severity = Severity::Warning});
}

extern const CheckInfo ResourceRegression = {
    .name = RegressionCheck,
    .category = Category::Performance,
    .summary = "kernels whose figures are worse than the baseline's (with --resources)",
    .run = run,
    .needsFigures = true};

} // namespace clang::gputidy
