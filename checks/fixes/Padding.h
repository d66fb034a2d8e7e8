#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/threads/AccessPattern.h"

namespace clang::gputidy {

struct Padding {
  std::optional<Fix> fix;
  /// The accesses that it leaves with fewer conflicts.
  std::set<const Access *> helped;
  /// The array can be padded, so padding cannot help the other accesses.
  bool wasPossible = false;
};

/// Lengthens the rows of a shared array by as little as gives its accesses the fewest conflicts.
/// Nothing if no padding helps, or if any code could notice it.
Padding paddingOf(const VarDecl &array, CheckContext &context);

} // namespace clang::gputidy
