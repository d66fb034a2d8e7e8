#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// How one loop treats the location that an update changes.
struct Accumulation {
  const Loop *loop = nullptr;
  Motion address;
  /// Every access to exactly that location, the update included.
  SmallVector<const Access *> uses;
  /// The others that may touch it, the likeliest first.
  SmallVector<Hazard> rivals;
  /// Each iteration reads it, but only some store to it, as for a running maximum.
  bool isConditional = false;

  Overlap worstOverlap() const { return rivals.empty() ? Overlap::Never : rivals.front().overlap; }
};

using Update = std::pair<const Access *, Accumulation>;

/// For an access through a call's pointer.
bool isUnusedAtomicAdd(const Access &access, const SyntaxTree &tree);

/// Finds the totals that loops keep in memory.
class Accumulations {
public:
  explicit Accumulations(FunctionFacts &facts) : facts(facts), invariance(facts) {}

  /// For an update or an unused atomic addition that every iteration makes at one address: its
  /// innermost loop, then each outer one in which it is just as sure to run. Empty for any other.
  SmallVector<Accumulation, 2> of(const Access &access);
  /// The loop also reads other threads' slots of the array, relying on a wave's lockstep.
  bool isTreeReduction(const Access &update, const Accumulation &accumulation);

private:
  bool isSameLocation(const Access &a, const Access &b);
  SmallVector<Accumulation, 2> ofConditional(const Access &store, const Loop &loop);
  bool isUpdate(const Access &store, const Loop &loop);
  std::optional<Accumulation> accumulationIn(const Access &update, const Loop &loop);

  FunctionFacts &facts;
  Invariance invariance;
};

} // namespace clang::gputidy
