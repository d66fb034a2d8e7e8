#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/findings/LoopReport.h"
#include "gpu-tidy/support/Limits.h"

namespace clang::gputidy {

/// Outer loops come before the loops inside them.
std::vector<LoopReport> explainLoops(CheckContext &context);

/// What each analysis knows about the function, and the limits that `log` has seen them reach.
std::string dumpFacts(CheckContext &context, const LimitLog &log);

} // namespace clang::gputidy
