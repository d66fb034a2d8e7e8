#pragma once

#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

/// As `--measure` weighs a memory or double-precision operation against other instructions.
constexpr double MemoryCost = 5;
/// In global memory: a load from an address of each lane's own, a store through a loaded index, or
/// an atomic.
constexpr double TrafficCost = 30;

/// The node is in a loop, of its own function or of a caller.
bool mayRepeat(const Stmt &node, FunctionFacts &facts, Program &program);

/// A guess at how one function's work is spread over its code.
class WorkProfile {
public:
  WorkProfile(FunctionFacts &facts, Threads &threads);

  /// How often a wave runs the node for each run of the function.
  double runsOf(const Stmt &node) const { return runs[facts.tree.numberOf(node)]; }
  /// Likewise for the code at a place, times the share of lanes that are active there.
  double runsAt(SourceLocation location);
  /// What the node alone adds to the total.
  double workOf(const Stmt &node);
  /// In instructions.
  double total() const { return workBefore.back(); }
  /// Of the work of the innermost loop there, for something that costs that much each time.
  double shareOfLoop(double cost, SourceLocation location);

  /// All lanes load the same address, which a cache serves at once, and the innermost loop waits
  /// for a strided access anyway, or strides by a grid that the host fits to the job. Outside
  /// loops, that they agree is enough.
  bool isCheapReload(const Access &load);

private:
  const Stmt &nodeAt(SourceLocation location) const;
  double runsForEachRunOf(const Stmt &parent, const Stmt &child);
  double costOf(const Access &access);

  FunctionFacts &facts;
  Threads &threads;
  /// By node number.
  std::vector<double> runs;
  std::vector<double> workBefore = {1};
  std::optional<llvm::SmallPtrSet<const Loop *, 4>> stridedLoops;
};

/// Weighs waste against the work of its kernel, by which findings are ranked.
class WorkProfiles {
public:
  explicit WorkProfiles(Threads &threads) : threads(threads) {}

  WorkProfile &of(FunctionFacts &facts);
  /// Of the kernel's work with that waste in it, from 0 to 1. `waste` is for one run of the
  /// function.
  double shareOf(double waste, FunctionFacts &facts) {
    return shareOf(waste, of(facts).total(), facts, 0);
  }
  /// Frees all that refers to the functions' facts.
  void forget() { known.clear(); }

private:
  double shareOf(double waste, double work, FunctionFacts &facts, unsigned depth);

  Threads &threads;
  std::map<const FunctionDecl *, WorkProfile> known;
};

} // namespace clang::gputidy
