#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace clang::gputidy {

/// Runs clang-format on the lines in which `fixed` differs from `original`.
llvm::Expected<std::string> formatChanges(llvm::StringRef path, llvm::StringRef original,
                                          llvm::StringRef fixed, llvm::StringRef style);

/// Replaces the file atomically, unless it no longer holds `original` or is read-only.
llvm::Error saveFixedFile(llvm::StringRef path, llvm::StringRef original, llvm::StringRef fixed);

} // namespace clang::gputidy
