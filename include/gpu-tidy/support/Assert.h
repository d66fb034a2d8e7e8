#pragma once

#include "llvm/Support/Compiler.h"

namespace clang::gputidy {

/// Set by `GPU_TIDY_ASSERTIONS=1`, so that the tests run the very program that users get. With a
/// plain `assert`, LLVM's headers would no longer match its release libraries.
extern const bool AssertionsAreOn;

[[noreturn]] void failAssertion(const char *claim, const char *file, unsigned line);

} // namespace clang::gputidy

/// States what the code after it relies on. The condition has no effects.
#define GPU_TIDY_ASSERT(condition, claim)                                                          \
  (LLVM_UNLIKELY(::clang::gputidy::AssertionsAreOn) && !(condition)                                \
       ? ::clang::gputidy::failAssertion(claim, __FILE_NAME__, __LINE__)                           \
       : void())
