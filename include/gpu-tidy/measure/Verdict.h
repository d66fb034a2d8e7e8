#pragma once

#include "gpu-tidy/measure/FixedBuild.h"

namespace clang::gputidy {

/// The loop whose iterations the report's fix regroups; "" when it regroups none.
LoopId reshapedLoopOf(const Report &report);

/// One kernel without and with a fix.
struct BuildPair {
  const KernelBuild &before;
  const KernelBuild &after;
  llvm::StringRef architecture;
  /// What one iteration of the reshaped loop loads and stores in the source.
  unsigned bytesPerIteration = 0;
};

/// Applies the rule that docs/measuring.md states.
KernelChange compare(const Report &report, const BuildPair &builds);

/// For a fix that is to cure spills, of which the builds need no counts.
KernelChange compareSpills(const BuildPair &builds);

/// A loss in any kernel outweighs the gains in others.
Measurement combine(std::vector<KernelChange> changes);

} // namespace clang::gputidy
