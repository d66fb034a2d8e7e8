#pragma once

#include "ResourceRemarks.h"
#include "gpu-tidy/backend/Build.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace clang::gputidy {

/// Optimizes and compiles a copy of one kernel, with all that it uses. With no `counted`, for its
/// resources alone.
KernelBuild compileKernel(const llvm::Function &kernel, const KernelRequest *counted,
                          const Command &command, CompilerInstance &compiler);

/// Compiles all of AMD's kernels at once, as a build does. Nothing if any of them fails.
std::optional<ResourceRemarks> compileTogether(std::unique_ptr<llvm::Module> module,
                                               CompilerInstance &compiler);

} // namespace clang::gputidy
