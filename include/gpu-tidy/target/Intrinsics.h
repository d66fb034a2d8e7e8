#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/BitmaskEnum.h"

#include <cstdint>

namespace clang::gputidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What a function of the SDK or the compiler does, whichever SDK spells it.
enum class Intrinsic : std::uint8_t {
  None,  ///< Not known by name: judge it by its body.
  Cheap, ///< Pure, and about one instruction.
  Math,  ///< Pure and costly. May write through pointer arguments, as `sincosf` does.
  Min,
  Max,
  Load,     ///< Reads what its address points to, as `__ldg` does.
  Transfer, ///< A load or store with a hint, or through a buffer, which stays where it is.
  Copy,     ///< Touches only what its pointer arguments point to, as `memcpy` does.
  Atomic,
  Barrier, ///< Waits for the whole block.
  Fence,
  CrossLane,
  Unpredictable, ///< Clocks, random numbers, output.
  Trap,
};

/// What sets some intrinsics apart from the others of their kind.
enum class Trait : std::uint16_t {
  None = 0,
  /// Gives the thread's number in its wave.
  LaneNumber = 1 << 0,
  /// Gives its number in a group of threads.
  GroupRank = 1 << 1,
  /// Multiplies the low 24 bits of two integers.
  ShortProduct = 1 << 2,
  /// Tells the compiler a fact, which holds only where it stands.
  Promise = 1 << 3,
  /// An atomic that adds.
  Adds = 1 << 4,
  /// Only clears the sign.
  Absolute = 1 << 5,
  /// Hands on the least or the greatest of its arguments.
  Extreme = 1 << 6,
  RoundsToInteger = 1 << 7,
  /// Its result may lie outside the range of a float though its arguments do not.
  GrowsFast = 1 << 8,
  /// Moves to the next number that its type has.
  StepsByType = 1 << 9,
  /// Gives every lane the value of its wave's first.
  FirstLane = 1 << 10,
  Stores = 1 << 11,
  /// Gives a bit for each lane of the wave.
  Ballot = 1 << 12,
  /// Shuffles whose operand after the value is a lane, or a distance to one.
  FromLane = 1 << 13,
  AtDistance = 1 << 14,
  /// Gives the number of threads in a group.
  GroupSize = 1 << 15,
  LLVM_MARK_AS_BITMASK_ENUM(GroupSize)
};

/// The threads that a barrier waits for.
enum class BarrierScope : std::uint8_t { None, Wave, Block, Grid };

struct IntrinsicInfo {
  Intrinsic kind = Intrinsic::None;
  Trait traits = Trait::None;
  BarrierScope scope = BarrierScope::None;
  /// For a rank or a size: the group, and its number of threads if it is a tile.
  BarrierScope group = BarrierScope::None;
  unsigned tileSize = 0;
  /// The call's operands of these meanings, where it has them.
  const Expr *address = nullptr;
  const Expr *mask = nullptr;
  const Expr *width = nullptr;
  /// In bytes, into a buffer.
  const Expr *offset = nullptr;

  bool has(Trait wanted) const { return (traits & wanted) != Trait::None; }
};

/// Goes by the callee's name, signature and header. Also answers for a call in a template when all
/// its candidates belong to the SDK.
IntrinsicInfo describeIntrinsic(const CallExpr &call);
inline Intrinsic intrinsicOf(const CallExpr &call) { return describeIntrinsic(call).kind; }
inline bool callsIntrinsicWith(Trait trait, const Stmt &node) {
  return isa<CallExpr>(node) && describeIntrinsic(cast<CallExpr>(node)).has(trait);
}

/// For a call or inline assembly. A barrier with its own count of threads has none.
BarrierScope barrierScopeOf(const Stmt &node);

/// The callee's identifier, resolved or not; "" when there is none.
StringRef calleeName(const CallExpr &call);

} // namespace clang::gputidy
