#pragma once

#include "Unit.h"

#include <deque>

namespace clang::gputidy {

/// Parses those of the units from `first` on that lost device code in other ways, and keeps what
/// loses less: with a GPU build's usual macros, with the built-in headers, and for NVIDIA. A unit
/// may turn out needless, and go.
void retryLosses(std::deque<Unit> &units, size_t first, const RunOptions &options);

} // namespace clang::gputidy
