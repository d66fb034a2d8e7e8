#pragma once

#include "gpu-tidy/threads/UnwrittenSlots.h"

namespace clang::gputidy {

/// A branch that some threads of a block take and others do not.
struct Divergence {
  /// The mildest first.
  enum class Kind : std::uint8_t {
    /// Whole waves take one arm or the other, and each arm has as many barriers.
    MatchedArms,
    Return,
    /// A return, after which the threads that stay read what those who left should have written.
    ReturnBeforeWrite,
    Jump,
    Branch,
    Loop,
    /// Only some blocks reach a barrier of the grid.
    Blocks,
  };
  Kind kind = Kind::Branch;
  const Expr *condition = nullptr;
  std::optional<UnwrittenSlot> slot;
};

/// The gravest one that decides whether a thread gets to the barrier that this node is or leads to.
std::optional<Divergence> divergenceAt(const Stmt &barrier, FunctionFacts &facts, Threads &threads);

} // namespace clang::gputidy
