#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Some branch of the `#if`, active or not, may skip the code after it, govern it, or change a
/// local integer or pointer that it uses.
bool mayAffectLaterCode(const Conditional &conditional, const CheckContext &context);

} // namespace clang::gputidy
