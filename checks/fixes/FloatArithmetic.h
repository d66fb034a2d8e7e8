#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Promotion.h"

namespace clang::gputidy {

/// Gives the constants and calls that make it double their `float` forms.
std::optional<Fix> floatArithmeticFix(const Promotion &promotion, CheckContext &context);

} // namespace clang::gputidy
