#pragma once

#include "gpu-tidy/support/ParseLog.h"

#include "clang/AST/Decl.h"

namespace clang::gputidy {

/// Visits each declaration under the roots once: members, lambdas, templates and their
/// instantiations too.
void forEachDeclaration(ArrayRef<const Decl *> roots, const ParseLog &log,
                        llvm::function_ref<void(const Decl &)> visit);

/// The template that a function was made from, or else the function.
const FunctionDecl &asWritten(const FunctionDecl &function);

} // namespace clang::gputidy
