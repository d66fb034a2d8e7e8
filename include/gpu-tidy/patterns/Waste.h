#pragma once

#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

/// The node is in a loop, of its own function or of a caller.
bool mayRepeat(const Stmt &node, FunctionFacts &facts, Program &program);

/// A guess at how one function's work is spread over its code, by which findings are ranked.
class WorkProfile {
public:
  WorkProfile(FunctionFacts &facts, Threads &threads);

  /// How often a wave runs the code there, as a share of one that has all its lanes active.
  double runsAt(SourceLocation location);
  /// Of the kernel's work with that waste in it, from 0 to 1.
  double shareOf(double waste) const;

private:
  double runsIn(const Loop *loop);

  FunctionFacts &facts;
  Threads &threads;
  double total = 1;
};

} // namespace clang::gputidy
