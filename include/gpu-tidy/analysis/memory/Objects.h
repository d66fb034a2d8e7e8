#pragma once

#include "gpu-tidy/analysis/memory/Callers.h"
#include "gpu-tidy/analysis/memory/Effects.h"

namespace clang::gputidy {

/// Where objects lie, and which may overlap, whatever the addresses within them.
class Objects {
public:
  Objects(Origins &origins, Variables &variables, Callers &callers)
      : origins(origins), variables(variables), callers(callers) {}

  /// Unknown where that is up to a caller.
  static Space spaceOf(Origin origin);
  /// With a guess from the callers in sight. Good for advice, not for proofs.
  Space likelySpaceOf(Origin origin);
  bool isRestrict(Origin origin);
  /// One object gives Likely.
  Overlap overlapOf(Origin a, Origin b);
  /// Nothing where that is up to a caller.
  std::optional<Overlap> overlapInAnyCall(Origin a, Origin b);
  /// Whether these effects can change the object, or show it to another thread.
  bool isReachedBy(Origin origin, Effect effects);

  Origins &origins;
  Variables &variables;
  Callers &callers;

private:
  /// The function may hand back a closure that holds this parameter, which then has no meaning.
  bool mayOutliveCall(Origin origin);
  bool isProvablyApart(Origin a, Origin b);
};

} // namespace clang::gputidy
