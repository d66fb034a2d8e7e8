#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Some call or launch passes one object for one of these parameters and for another.
bool isPassedTwice(ArrayRef<const ParmVarDecl *> parameters, CheckContext &context);

/// Qualifies the parameters in every declaration of the context's function.
std::optional<Fix> restrictFix(ArrayRef<const ParmVarDecl *> parameters, CheckContext &context);

} // namespace clang::gputidy
