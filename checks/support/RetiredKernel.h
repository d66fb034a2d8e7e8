#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Its file launches it only in comments or under `#if 0`, and no header offers it to others.
bool isRetiredKernel(const CheckContext &context);

} // namespace clang::gputidy
