#pragma once

#include "Unit.h"
#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// Some kernels of one unit, to be compiled for their resources.
struct Compilation {
  const Unit *unit = nullptr;
  std::vector<KernelRequest> kernels;
  /// To be made first. No two conflict.
  std::vector<const Report *> fixes;
  /// In the kernels' order.
  std::vector<KernelBuild> builds;
};

/// Fills in the builds, in parallel and through the cache.
void compileAll(llvm::MutableArrayRef<Compilation> compilations, llvm::StringRef activity,
                const RunOptions &options);

} // namespace clang::gputidy
