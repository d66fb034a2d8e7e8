#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/AddressWalks.h"

namespace clang::gputidy {

/// Replaces the indices by an offset or a pointer that the loop's increment advances.
std::optional<Fix> runningAddressFix(const AddressWalk &walk, Invariance &invariance,
                                     CheckContext &context);

} // namespace clang::gputidy
