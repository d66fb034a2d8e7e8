#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Flaws.h"

namespace clang::gputidy {

/// Calls `barrier` at the race's place for one, if every thread gets there in every launch.
std::optional<Fix> barrierFix(const Race &race, StringRef barrier, CheckContext &context);

} // namespace clang::gputidy
