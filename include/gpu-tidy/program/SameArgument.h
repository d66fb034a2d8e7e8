#pragma once

#include "clang/AST/Decl.h"

namespace clang::gputidy {

class Program;

enum class Sameness : std::uint8_t {
  Plainly,
  /// Through `?:` and assignments too, which also takes two buffers that swap roles for one.
  Perhaps,
};

/// Some call or launch passes one array for both, itself or through its own parameters.
bool areGivenTheSame(const ParmVarDecl &first, const ParmVarDecl &second, Sameness sameness,
                     Program &program);
/// Likewise for a variable that the function can name too.
bool isGiven(const ParmVarDecl &parameter, const VarDecl &object, Program &program);

} // namespace clang::gputidy
