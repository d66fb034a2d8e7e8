#pragma once

#include "Project.h"

namespace clang::gputidy {

/// Writes `path`, and beside it `path.d`: a Make rule that says which files the run read.
llvm::Error writeStamp(llvm::StringRef path, const Project &project, const RunOptions &options);

} // namespace clang::gputidy
