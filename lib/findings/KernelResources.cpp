#include "gpu-tidy/findings/KernelResources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

bool isWorse(const KernelResources &a, const KernelResources &b) {
  auto badnessOf = [](const KernelResources &it) {
    const Resources &used = it.resources;
    double lost = it.occupancy ? 1 - (1.0 * it.occupancy->waves / it.occupancy->mostWaves) : 0;
    return std::tuple(it.isCompiled(),
                      used.spilledRegisters.value_or(0) - used.spilledScalarRegisters.value_or(0),
                      used.scratchBytes.value_or(0), used.spilledRegisters, lost,
                      used.vectorRegisters);
  };
  return badnessOf(a) > badnessOf(b);
}

std::string regressionsOf(const KernelResources &now, const RecordedResources &before) {
  std::vector<std::string> changes;
  auto note = [&](llvm::StringRef label, unsigned from, unsigned to) {
    changes.push_back(llvm::formatv("{0} {1} -> {2}", label, from, to));
  };
  const Resources &used = now.resources;
  if (before.spilledRegisters && used.spilledRegisters > before.spilledRegisters)
    note("spilled registers", *before.spilledRegisters, *used.spilledRegisters);
  if (before.scratchBytes && used.scratchBytes > before.scratchBytes)
    note("scratch bytes", *before.scratchBytes, *used.scratchBytes);
  // A launch that has come into sight may only show what was true before.
  if (before.occupancy && now.occupancy && now.occupancy->waves < *before.occupancy &&
      (before.isLaunchKnown || !now.occupancy->launch.isKnown()))
    note("occupancy", *before.occupancy, now.occupancy->waves);
  return llvm::join(changes, ", ");
}

} // namespace clang::gputidy
