#pragma once

#include "gpu-tidy/patterns/AddressWalks.h"

namespace clang::gputidy {

/// Why the optimizer builds an address anew on every iteration.
enum class Rebuilt : std::uint8_t { MayWrap, LongSum, UnderCondition };

std::optional<Rebuilt> whyRebuilt(const AddressWalk &walk, FunctionFacts &facts,
                                  OptimizerModel &optimizer);

/// A running offset would hold a register that the loop needs, or step more often than the index.
bool mayLoseByRunning(const Loop &loop, bool isRebuilt, FunctionFacts &facts,
                      OptimizerModel &optimizer);

/// The few instructions that a running offset saves are a noticeable part of the loop.
bool gainsByRunning(const AddressWalk &walk, FunctionFacts &facts, OptimizerModel &optimizer);

} // namespace clang::gputidy
