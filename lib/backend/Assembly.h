#pragma once

#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// Counts the instructions of a kernel and its callees, by the loops that LLVM's comments show.
/// `labelled` is the list that `labelLoops` made.
void countInstructions(llvm::StringRef assembly, Dialect vendor,
                       llvm::ArrayRef<MachineLoop> labelled, KernelBuild &build);

} // namespace clang::gputidy
