#pragma once

#include "IntegerSets.h"

namespace clang::gputidy {

/// For columns with few values each, such as the digits of two lane numbers in a tile's layout,
/// on which isl is slow. Gives up on all others.
Sampled sampleByNarrowing(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point);

} // namespace clang::gputidy
