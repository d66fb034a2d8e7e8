#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// What a loop's pragmas ask for.
struct LoopRequests {
  enum class Unroll : std::uint8_t {
    /// No pragma, or one that leaves the choice to the compiler.
    Unspecified,
    Forbidden,
    /// `#pragma unroll`, which settles for a partial unroll.
    Bare,
    Full,
    Partial,
  };
  Unroll unroll = Unroll::Unspecified;
  Integer factor = 0;
  const LoopHintAttr *unrollHint = nullptr;
  const LoopHintAttr *distributeHint = nullptr;

  bool wantsFullUnroll() const { return unroll == Unroll::Bare || unroll == Unroll::Full; }
};

LoopRequests requestsOf(const Loop &loop, const ASTContext &context);

/// The count depends on a kernel argument, a thread index or memory, so inlining cannot make it a
/// constant. False when that is not sure.
bool hasRunTimeCount(const Loop &loop, FunctionFacts &facts);

/// Another instantiation could run the loop a different number of times.
bool hasTemplateCount(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
