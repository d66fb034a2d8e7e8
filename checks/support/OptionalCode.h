#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Some branch of the `#if`, active or not, may skip the code after it, govern it, or change a
/// local integer or pointer that it uses.
bool mayAffectLaterCode(const Conditional &conditional, const CheckContext &context);

/// It names a variable that the loop sets, and that nothing reads afterwards in this build.
bool mayReviveVariable(const Conditional &conditional, const Loop &loop,
                       const CheckContext &context);

/// Some name in the function stands for another variable, or leads to other memory, in another
/// build.
bool namesChosenObject(CheckContext &context);

} // namespace clang::gputidy
