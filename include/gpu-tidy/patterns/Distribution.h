#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"

namespace clang::gputidy {

using StatementGroup = SmallVector<const Stmt *, 2>;

/// The statements of a loop's body, parted so that each variable which the body sets stays with all
/// its uses. In the order of their first statements.
SmallVector<StatementGroup> shiftGroupsOf(const Loop &loop, FunctionFacts &facts);

/// Whether a loop can become one loop for each shift group.
struct Distribution {
  SmallVector<StatementGroup> groups;
  enum class Obstacle : std::uint8_t { OneGroup, Jump, Wall, TooManyAccesses, Header };
  /// Set when the loop's shape rules it out.
  std::optional<Obstacle> whyNot;

  /// `early` has to run before `late`, and would come after it.
  struct Conflict {
    const Access *early;
    const Access *late;
    /// Otherwise the analysis only cannot rule it out.
    bool isCertain;
  };
  std::optional<Conflict> conflict;
  SmallVector<Hazard> hazards;
  bool assumesNoWrap = false;
};

Distribution distributionOf(const Loop &loop, FunctionFacts &facts);

} // namespace clang::gputidy
