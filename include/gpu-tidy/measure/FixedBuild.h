#pragma once

#include "gpu-tidy/backend/Build.h"
#include "gpu-tidy/findings/Reports.h"

namespace clang::gputidy {

/// Any loop that a fix wrote. The others are named by where they stood before any fix.
inline const LoopId NewLoop = "new";

struct BuildRequest {
  const Command *command = nullptr;
  std::vector<std::string> userFiles;
  /// Each from the text in the overlay, or else on disk. Their scopes do not touch.
  std::vector<const Report *> fixes;
  std::vector<KernelRequest> kernels;
};

/// Compiles the kernels with the fixes made.
std::vector<KernelBuild> buildWithFixes(const BuildRequest &request, const Overlay &overlay,
                                        llvm::StringRef cacheFolder);

} // namespace clang::gputidy
