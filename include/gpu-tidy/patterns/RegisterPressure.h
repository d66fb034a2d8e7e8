#pragma once

#include "gpu-tidy/program/Program.h"

namespace clang::gputidy {

/// Something in a kernel or its helpers that keeps many values alive at once.
struct RegisterHog {
  /// An array whose every index becomes a constant, or else a loop that a pragma unrolls.
  const VarDecl *array = nullptr;
  const Stmt *loop = nullptr;
  /// The array's registers, or the loop's copies.
  Integer size = 0;
  /// Orders those of one kind.
  Integer weight = 0;
};

/// The few largest of each kind.
std::vector<RegisterHog> findRegisterHogs(const FunctionDecl &kernel, Program &program);

} // namespace clang::gputidy
