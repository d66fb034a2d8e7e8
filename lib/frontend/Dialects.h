#pragma once

#include "gpu-tidy/frontend/CommandSource.h"

namespace clang::gputidy {

/// Decides between HIP and CUDA for each wanted target, or for the flags' own when none is wanted.
/// `common` has the file and its flags.
PlannedCommand planTargets(const Command &common, llvm::ArrayRef<std::string> architectures,
                           Scan scan, std::optional<Dialect> ofMakefile);

} // namespace clang::gputidy
