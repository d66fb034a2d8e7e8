#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"
#include "support/Sandbox.h"

namespace testing {

/// Parses a kernel with this body, once with each kind of header, and hands its facts to `use`.
void withFacts(const std::string &body,
               llvm::function_ref<void(clang::gputidy::FunctionFacts &)> use);

/// The accesses to the parameter or variable of this name, in source order.
std::vector<const clang::gputidy::Access *> accessesTo(const std::string &name,
                                                       clang::gputidy::FunctionFacts &facts);

} // namespace testing
