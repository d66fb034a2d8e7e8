#pragma once

#include "Searches.h"

#include "gpu-tidy/prove/ThreadPair.h"

namespace clang::gputidy {

/// States when two accesses race. The first thread makes the one that comes first in the code.
class RaceClaims {
public:
  RaceClaims(Inquiry &inquiry, ThreadPair::Blocks blocks);

  /// Holds only where they race, whatever was not followed. It leaves out what does no harm, and
  /// what an argument may well be there to prevent.
  Guard sure(const Touch &first, const Touch &later);
  /// Holds wherever they race.
  Guard possible(const Touch &first, const Touch &later);
  /// The place in the order of the code before which nothing can race with the access.
  unsigned horizonOf(const Touch &later);

  ThreadPair pair;

private:
  ArrayRef<Ordering> orderingsBetween(unsigned from, unsigned to) const;
  bool isInOneBlock() const { return pair.blocks == ThreadPair::Blocks::Same; }
  bool isOnOwnData(Guard test) const;
  Guard unordered(const Touch &first, const Touch &later, bool isSure);
  Guard inStep(const Touch &first, const Touch &later);
  Guard storesDiffer(const Touch &first, const Touch &later);
  Guard harmful(const Touch &first, const Touch &later);
  bool dataMayPart(const Touch &first, const Touch &later);
  Guard modest(const Touch &first, const Touch &later);
  Guard evenlySized(const Touch &first, const Touch &later);

  Inquiry &inquiry;
  Terms &terms;
  Guards &guards;
  ArrayRef<Ordering> orderings;
  /// No launch shows the block, and the kernel never waits for all of it.
  bool mayBeOneWave;
};

} // namespace clang::gputidy
