#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Extracts.h"

namespace clang::gputidy {

/// Does the operation on all the components at once, and takes each result out of that vector.
std::optional<Fix> vectorOperationFix(const ExtractGroup &group, CheckContext &context);

} // namespace clang::gputidy
