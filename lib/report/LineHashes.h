#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace clang::gputidy {

/// For each line, the `primaryLocationLineHash` by which GitHub follows an alert between commits.
/// Its upload action works the same out, and complains of any other.
std::vector<std::string> lineHashesOf(llvm::StringRef text);

} // namespace clang::gputidy
