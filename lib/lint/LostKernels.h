#pragma once

#include "gpu-tidy/support/ParseLog.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"

namespace clang::gputidy {

/// A kernel that an error in its declarator has removed from the AST altogether.
struct LostKernel {
  SourceLocation keyword;
  Token name;
};

/// Follows the text from a `__global__` to its body, and returns the kernel's name. Nothing for a
/// mere declaration.
std::optional<Token> definitionAfter(SourceLocation keyword, const ASTContext &context);

/// `known` are the kernels that the AST does have.
std::vector<LostKernel> findLostKernels(const ParseLog &log, ArrayRef<SourceRange> known,
                                        const ASTContext &context);

} // namespace clang::gputidy
