#pragma once

#include "clang/AST/Expr.h"

#include <cstdint>

namespace clang::gputidy {

/// What a function of the SDK or the compiler does, whichever SDK spells it.
enum class Intrinsic : std::uint8_t {
  None,  ///< Not known by name: judge it by its body.
  Cheap, ///< Pure, and about one instruction.
  Math,  ///< Pure and costly. May write through pointer arguments, as `sincosf` does.
  Min,
  Max,
  Load, ///< Reads its first argument's target, as `__ldg` does.
  Copy, ///< Touches only what its pointer arguments point to, as `memcpy` does.
  Atomic,
  Barrier, ///< Waits for the whole block.
  Fence,
  CrossLane,
  Unpredictable, ///< Clocks, random numbers, output.
  Trap,
};

Intrinsic intrinsicOf(const FunctionDecl &function);

/// Also answers for a call in a template when all its candidates belong to the SDK.
Intrinsic intrinsicOf(const CallExpr &call);

/// The callee's identifier, resolved or not; "" when there is none.
StringRef calleeName(const CallExpr &call);

} // namespace clang::gputidy
