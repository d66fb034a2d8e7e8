#pragma once

#include "gpu-tidy/threads/Threads.h"
#include "support/Sandbox.h"

namespace testing {

/// Parses a kernel with this body, once with each kind of header, and hands its facts to `use`.
void withFacts(const std::string &body,
               llvm::function_ref<void(clang::gputidy::FunctionFacts &)> use);

/// Parses a whole file, and hands over the facts of its function `k` and what is known across
/// threads.
void withProgram(
    const std::string &source,
    llvm::function_ref<void(clang::gputidy::FunctionFacts &, clang::gputidy::Threads &)> use);

/// The accesses to the parameter or variable of this name, in source order.
std::vector<const clang::gputidy::Access *> accessesTo(const std::string &name,
                                                       clang::gputidy::FunctionFacts &facts);

} // namespace testing
