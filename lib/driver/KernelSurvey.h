#pragma once

#include "Compilations.h"
#include "gpu-tidy/findings/KernelResources.h"

#include <deque>

namespace clang::gputidy {

/// One instantiation of a kernel on one target, in the unit that is compiled for it.
struct SurveyedKernel {
  KernelResources row;
  const Unit *unit = nullptr;
  KernelRequest request;
  KernelBuild build;
  std::vector<Report> drafts;

  /// Null if the check is off or silenced there.
  const Report *draftOf(llvm::StringRef check) const;
};

/// What `--resources` knows of a run's kernels.
struct KernelSurvey {
  /// The worst first.
  std::vector<SurveyedKernel> kernels;
  /// The instantiations past the limit.
  size_t leftOut = 0;

  /// Compiles the kernels in the files that `isWanted` passes.
  static KernelSurvey take(const std::deque<Unit> &units,
                           llvm::function_ref<bool(const std::string &)> isWanted,
                           const RunOptions &options);
};

/// Compiles the kernels with the fixes made, each unit once. The results are in the kernels' order.
std::vector<KernelBuild> compileKernels(llvm::ArrayRef<const SurveyedKernel *> kernels,
                                        llvm::ArrayRef<const Report *> fixes,
                                        const RunOptions &options);

} // namespace clang::gputidy
