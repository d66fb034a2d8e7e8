#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

/// Loads, or stores, of consecutive elements that run together and could be one wide access.
struct Neighbours {
  struct Member {
    const Access *access;
    /// From 0.
    unsigned component;
  };
  /// In the order in which they run.
  SmallVector<Member, 4> members;
  unsigned components = 0;
  Integer elementSize = 0;
  /// What stands between them, and is only assumed to miss them.
  SmallVector<Hazard> hazards;
  /// They are neighbours only if a 32-bit unsigned index does not wrap.
  bool mayWrap = false;

  bool areStores() const { return members.front().access->writes; }
  const Access &lowest() const;
};

std::vector<Neighbours> findNeighbours(FunctionFacts &facts);

} // namespace clang::gputidy
