#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"

namespace clang::gputidy {

/// Where the function last computes with `__LINE__` or `__builtin_LINE()`, which a fix above would
/// change; invalid when it never does. A line number that goes into a message does not count.
SourceLocation lastLineNumberIn(const SyntaxTree &tree, const ASTContext &context);

} // namespace clang::gputidy
