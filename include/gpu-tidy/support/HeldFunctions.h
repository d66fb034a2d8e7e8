#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace clang::gputidy {

/// By their canonical declarations.
using HeldFunctions = llvm::SmallPtrSet<const FunctionDecl *, 4>;

/// False if the value also points to an object or a member, which may lead to further functions.
bool addFunctionsIn(const APValue &value, HeldFunctions &found);

} // namespace clang::gputidy
