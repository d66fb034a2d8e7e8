#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace clang::gputidy {

/// Has this thread's parse pass over the next include of each file, whether or not it has a guard.
void skipIncludesOf(llvm::ArrayRef<std::string> files);

/// Whether all of those includes came.
bool endSkipping();

} // namespace clang::gputidy
