#pragma once

#include "gpu-tidy/program/Program.h"

// What all launches in the file agree on. Another file may differ, so no fix rests on it.

namespace clang::gputidy {

/// For a kernel's integer parameter: a constant, or a variable that the host has just tested.
std::optional<Integer> valueAtEveryLaunch(const ParmVarDecl &parameter, Program &program);

std::optional<Integer> blockExtentAtEveryLaunch(const FunctionDecl &kernel, unsigned axis,
                                                Program &program);

} // namespace clang::gputidy
