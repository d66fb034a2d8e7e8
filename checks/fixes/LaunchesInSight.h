#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// No file, build or unread statement launches these instantiations of the context's kernel in any
/// way that `Launches` does not show.
bool areAllLaunchesInSight(ArrayRef<const FunctionDecl *> instances, CheckContext &context);

/// That, and each launch has the same block in every build.
bool areAllBlocksInSight(ArrayRef<const FunctionDecl *> instances, CheckContext &context);

/// In another build, a macro in the host's function may assign to it.
bool mayMacroChange(const VarDecl &variable, CheckContext &context);

/// A macro that another build defines differently names a pointer in the code that leads to it.
bool hasChosenPointers(const Launch &launch, CheckContext &context);

} // namespace clang::gputidy
