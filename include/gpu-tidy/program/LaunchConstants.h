#pragma once

#include "gpu-tidy/program/Program.h"

// What all launches in the file agree on. Another file may differ, so no fix rests on it.

namespace clang::gputidy {

/// As the function was given it. Null for any other symbol.
const ParmVarDecl *parameterOf(const Symbol &symbol, const Symbols &symbols);

/// What a kernel's integer argument is a multiple of, by its factors or by the host's test.
Integer divisorAtEveryLaunch(const ParmVarDecl &parameter, Program &program);

/// For a kernel's integer parameter: a constant, or a variable that the host has just tested.
std::optional<Integer> valueAtEveryLaunch(const ParmVarDecl &parameter, Program &program);

/// A polynomial of the kernel's parameters is a multiple of the block's extent, as in `k<<<m,
/// n>>>(m * n)`.
bool fillsBlocksAtEveryLaunch(const Polynomial &value, const Symbols &symbols,
                              const FunctionDecl &kernel, unsigned axis, Program &program);

/// No launch has a thread on the other side of it, as with `i < n` in `k<<<n / 32, 32>>>(n)`.
bool isSettledByGrid(const Comparison &test, Symbols &symbols, const FunctionDecl &kernel,
                     Program &program);

std::optional<Integer> blockExtentAtEveryLaunch(const FunctionDecl &kernel, unsigned axis,
                                                Program &program);

} // namespace clang::gputidy
