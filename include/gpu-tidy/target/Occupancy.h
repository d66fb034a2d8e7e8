#pragma once

#include "gpu-tidy/target/Resources.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang::gputidy {

/// A processor, in the mode that a build chooses.
struct ProcessorMode {
  llvm::StringRef architecture;
  unsigned waveSize = 0;
  /// RDNA's compute units work alone, not in pairs.
  bool hasUnitsApart = false;
};

/// That of the launch with the fewest waves. Nothing without a count of registers, or for a
/// processor that the tables lack.
std::optional<Occupancy> occupancyOf(const Resources &resources,
                                     llvm::ArrayRef<LaunchSize> launches, ProcessorMode mode);

/// How much of the vector register file a thread takes, with its accumulation registers.
unsigned allocatedRegistersOf(const Resources &resources, llvm::StringRef architecture);

} // namespace clang::gputidy
