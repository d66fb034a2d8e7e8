#pragma once

#include "gpu-tidy/threads/Divergence.h"

namespace clang::gputidy {

/// The condition mentions the thread to no effect, as in `for (i = threadIdx.x; i < 1024; i +=
/// 256)`.
bool isAlikeAfterAll(const Expr &condition, FunctionFacts &facts, SampleWave &block,
                     Threads &threads);

bool partsBlocks(const Expr &condition, FunctionFacts &facts);

} // namespace clang::gputidy
