#pragma once

#include "gpu-tidy/prove/KernelModel.h"

namespace clang::gputidy {

/// A place in `function` that every thread passes equally often, where a barrier orders the two
/// accesses. Null if there is none.
const Seam *barrierPlaceFor(const Touch &first, const Touch &later, const FunctionDecl &function,
                            KernelModel &model);

} // namespace clang::gputidy
