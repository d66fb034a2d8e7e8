#pragma once

#include "IntegerSets.h"

namespace clang::gputidy {

/// Its answer depends on its arguments alone.
using PureSampler = Sampled (*)(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point);

/// What `sampler` gives, without running it on a system that this thread has recently given it.
/// After an edit, an editor meets nearly the same systems as before it.
Sampled sampleOnce(PureSampler sampler, llvm::ArrayRef<LinearRow> rows,
                   std::vector<Integer> &point);

} // namespace clang::gputidy
