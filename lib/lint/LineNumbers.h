#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

namespace clang::gputidy {

/// Each `__LINE__` or the like that the function computes with, also through constants. Those that
/// only go into a message are left out.
SmallVector<SourceLocation> lineNumbersIn(const SyntaxTree &tree, const ASTContext &context);

} // namespace clang::gputidy
