#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Some value in it has another type in another build, through a typedef or a macro.
bool hasChosenType(const Stmt &code, CheckContext &context);

} // namespace clang::gputidy
