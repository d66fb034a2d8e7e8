#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Accumulations.h"

namespace clang::gputidy {

/// Keeps each total in a local, and stores it on every way out. All are in one loop.
std::optional<Fix> localTotalsFix(ArrayRef<Update> updates, CheckContext &context);

/// Adds up in a local, and makes one atomic call on every way out.
std::optional<Fix> singleAtomicFix(const Access &atomic, const Accumulation &accumulation,
                                   CheckContext &context);

} // namespace clang::gputidy
