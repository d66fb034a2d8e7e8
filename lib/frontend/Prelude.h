#pragma once

#include "Precompile.h"
#include "gpu-tidy/frontend/Command.h"

namespace clang::gputidy {

/// The SDK's headers that a command includes first, precompiled.
struct Prelude : Foundation {
  Footprint footprint;
  std::vector<std::string> spentIncludes;
};

/// Builds it on first use. Nothing when there can be none, as on a read-only disk. `lookups`
/// receives what it was made from.
std::optional<Prelude> precompiledPrelude(const Command &command, StringRef cacheFolder,
                                          Lookups &lookups);

/// The user's macros and search path, without those that the SDK's own options have too.
std::vector<std::string> ownOptionsOf(const Command &command);

} // namespace clang::gputidy
