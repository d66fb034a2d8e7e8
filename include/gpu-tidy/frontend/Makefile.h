#pragma once

#include "gpu-tidy/frontend/Command.h"

namespace clang::gputidy {

/// The include folders, macros and standard that a Makefile in `folder` gives unconditionally, and
/// whether it names hipcc or nvcc. The file is read as text and never run.
llvm::Expected<std::optional<Flags>> flagsFromMakefile(llvm::StringRef folder);

} // namespace clang::gputidy
