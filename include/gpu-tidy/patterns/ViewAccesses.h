#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// For an update such as `sums(i) += x` that every iteration of its loop makes at one address: an
/// access of that loop that may meet it. Null for any other. It rests on traces, so it serves where
/// a library's view is too involved for a proof, and never for a fix.
const Access *rivalOfTotalInView(const Access &update, FunctionFacts &facts);

/// Likewise for a load at one address in every iteration: a store of that loop that may meet it.
const Access *rivalOfLoadInView(const Access &load, FunctionFacts &facts);

/// Loads, or stores, of consecutive elements through one view, with another store between them.
std::vector<SmallVector<const Access *, 4>> findNeighboursInViews(FunctionFacts &facts);

} // namespace clang::gputidy
