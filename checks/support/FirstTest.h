#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// A condition that tells, just before `place`, whether `loop` is going to run: `n > 0` for
/// `for (int i = 0; i < n; ++i)`. `place` is `loop` or a loop around it.
std::optional<std::string> firstTestOf(const Loop &loop, const Loop &place, CheckContext &context);

/// The counter's first value as an operand of its own type, for use just before the loop.
std::optional<std::string> counterStartOf(const Loop &loop, const VarDecl &counter,
                                          CheckContext &context);

/// The loop already stands directly in an `if` with its first test, as an earlier fix leaves it.
bool isGuarded(const Loop &loop, CheckContext &context);

/// Nothing is lost if the loop's init statement is skipped when the loop would not run.
bool canSkipInit(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
