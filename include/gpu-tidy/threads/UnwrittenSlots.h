#pragma once

#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

/// One thread reads shared memory that another would have written, had it not returned.
struct UnwrittenSlot {
  const Access *write;
  const Access *read;
  unsigned writer;
  unsigned reader;
};

/// For a return under `condition` that comes before the barrier.
std::optional<UnwrittenSlot> unwrittenSlotOf(const Expr &condition, const Stmt &barrier,
                                             FunctionFacts &facts, SampleWave &block);

} // namespace clang::gputidy
