#pragma once

#include "gpu-tidy/program/Callables.h"
#include "gpu-tidy/threads/Uniformity.h"

namespace clang::gputidy {

// What a library does between the thread and the user's code, found by running it on symbols. Like
// every sample, a trace is for advice and makes no fix safe.

/// What the first wave passes for each parameter of a launched lambda or functor, in its symbols.
std::vector<Polynomial> traceLaunch(const LibraryLaunch &launch, FunctionFacts &facts);

/// The value of a call such as `view.extent(0)`, or where `view(i, j)` leads. `holdsAlike` says
/// whether an object, or a method's `this`, holds the same in all lanes.
Polynomial traceAccessor(const CallSite &site, bool isAddress, FunctionFacts &facts,
                         llvm::function_ref<bool(const NamedDecl &)> holdsAlike);

/// Of an argument that `traceLaunch` gave.
Variation variationOf(const Polynomial &argument, const Symbols &symbols);

} // namespace clang::gputidy
