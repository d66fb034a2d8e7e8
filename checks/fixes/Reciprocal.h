#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Divisions.h"

namespace clang::gputidy {

/// Divides once before the loop, and multiplies in it.
std::optional<Fix> reciprocalFix(const InvariantDivision &group, Invariance &invariance,
                                 CheckContext &context);

} // namespace clang::gputidy
