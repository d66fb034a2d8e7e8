#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Neighbours.h"

namespace clang::gputidy {

/// Makes one wide access of the group, or else removes what keeps the optimizer from doing so.
std::optional<Fix> joinedAccessFix(const Neighbours &group, bool isBlocked, CheckContext &context);

} // namespace clang::gputidy
