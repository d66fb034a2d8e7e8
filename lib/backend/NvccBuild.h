#pragma once

#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// The user's toolkit has an nvcc that knows the target, and the project does not build with Clang.
bool isForNvcc(const Command &command);

/// With no `nameLoop`, nothing is counted.
llvm::Expected<std::vector<KernelBuild>> buildWithNvcc(const BuildInput &input,
                                                       llvm::ArrayRef<KernelRequest> kernels,
                                                       LoopNamer nameLoop, Lookups &lookups);

} // namespace clang::gputidy
