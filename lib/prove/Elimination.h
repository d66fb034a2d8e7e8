#pragma once

#include "IntegerSets.h"

namespace clang::gputidy {

/// Settles most of a kernel's small systems in a fraction of the time that isl takes to set one up.
/// It gives up on the rest.
Sampled sampleByElimination(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point);

} // namespace clang::gputidy
