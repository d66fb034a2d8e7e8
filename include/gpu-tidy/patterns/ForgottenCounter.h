#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// The local that the condition compares, if the loop changes neither side and has no other way
/// out.
const VarDecl *forgottenCounterOf(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
