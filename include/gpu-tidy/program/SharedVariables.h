#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

/// Those that it names, or any function that it names or calls, if only implicitly. Nothing if a
/// call may lead to code that is out of sight.
std::optional<llvm::SetVector<const VarDecl *>> sharedVariablesOf(const FunctionDecl &function);

} // namespace clang::gputidy
