#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// The most threads that any launch in the file gives a block; nothing where one does not show it.
std::optional<unsigned> largestLaunchOf(const FunctionDecl &kernel, Program &program);

/// Gives the context's kernel `__launch_bounds__` that suit every instantiation of it.
std::optional<Fix> addLaunchBounds(CheckContext &context);

} // namespace clang::gputidy
