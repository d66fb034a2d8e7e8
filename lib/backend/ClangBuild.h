#pragma once

#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// Compiles in memory, with LLVM's back ends. With no `nameLoop`, nothing is counted.
llvm::Expected<std::vector<KernelBuild>> buildWithClang(const BuildInput &input,
                                                        llvm::ArrayRef<KernelRequest> kernels,
                                                        LoopNamer nameLoop, Lookups &lookups);

} // namespace clang::gputidy
