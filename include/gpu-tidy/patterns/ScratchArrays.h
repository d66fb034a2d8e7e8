#pragma once

#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

/// A per-thread array or by-value parameter that the back end has to keep in memory.
struct ScratchUse {
  enum class Cause : std::uint8_t { ThreadIndex, Data, RunTimeIndex, RolledLoop, Escape };
  const VarDecl *variable;
  Integer bytes;
  Cause cause;
  const Expr *place;
  const Loop *loop = nullptr;
};

/// The first use that forces each variable there.
std::vector<ScratchUse> findScratchUses(FunctionFacts &facts, Threads &threads,
                                        OptimizerModel &optimizer);

/// A per-thread array that can stay in registers only if the loop is unrolled. May be null.
const VarDecl *privateArrayWalkedBy(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
