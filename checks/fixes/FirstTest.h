#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// A condition that tells, just before `place`, whether `loop` is going to run: `n > 0` for
/// `for (int i = 0; i < n; ++i)`. `place` is `loop` or a loop around it.
Code firstTestOf(const Loop &loop, const Loop &place, CodeBuilder &builder, CheckContext &context);

/// The counter's first value, for use just before the loop.
Code counterStartOf(const Loop &loop, const VarDecl &counter, CodeBuilder &builder,
                    FunctionFacts &facts);

/// Nothing is lost if the loop's init statement is skipped when the loop would not run.
bool canSkipInit(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
