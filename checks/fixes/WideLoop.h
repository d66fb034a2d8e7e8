#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Vectorization.h"

namespace clang::gputidy {

/// Makes each iteration load and store a vector, and do the work of several.
std::optional<Fix> wideLoopFix(const Loop &loop, const Vectorization &plan, CheckContext &context);

} // namespace clang::gputidy
