#pragma once

#include "clang/AST/Decl.h"

namespace clang::gputidy {

class Program;

/// Some call or launch passes one array for both, itself or through its own parameters.
bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Program &program);

} // namespace clang::gputidy
