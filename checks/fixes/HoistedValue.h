#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/AddressWalks.h"
#include "gpu-tidy/patterns/InvariantValues.h"

namespace clang::gputidy {

/// Works out all the values once, before the loop.
std::optional<Fix> hoistedValuesFix(ArrayRef<InvariantValue> group, const Loop &loop,
                                    Invariance &invariance, CheckContext &context);

std::optional<Fix> hoistedAddressFix(const StillAddress &still, Invariance &invariance,
                                     CheckContext &context);

} // namespace clang::gputidy
