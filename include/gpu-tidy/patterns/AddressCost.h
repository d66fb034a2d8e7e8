#pragma once

#include "gpu-tidy/patterns/AddressWalks.h"

namespace clang::gputidy {

/// Why the optimizer builds an address anew on every iteration.
enum class Rebuilt : std::uint8_t { MayWrap, LongSum, UnderCondition };

/// Nothing if it does not, or if that is no noticeable part of the loop.
std::optional<Rebuilt> whyRebuilt(const AddressWalk &walk, FunctionFacts &facts,
                                  OptimizerModel &optimizer);

} // namespace clang::gputidy
