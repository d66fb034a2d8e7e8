#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace clang::gputidy {

enum class Dialect : std::uint8_t { Hip, Cuda };

struct Target {
  Dialect vendor = Dialect::Hip;
  unsigned waveSize = 0;
  /// Of shared memory. This and what follows is 0 for a processor that the table lacks.
  unsigned banks = 0;
  /// The unit in which global memory is fetched.
  unsigned segmentBytes = 0;
  /// The most static shared memory that a block can have.
  unsigned sharedBytes = 0;
  /// How many compute units pool their shared memory.
  unsigned pooledUnits = 1;

  /// In a 16-byte read, which pass serves each four lanes of 32. "" where they go in order.
  llvm::StringRef wideReadPasses;

  static constexpr unsigned BankBytes = 4;
};

/// Takes `gfx90a`, `gfx90a:xnack+` or `sm_80`. Nothing when Clang does not know the processor.
std::optional<Target> targetNamed(llvm::StringRef architecture);

/// What every part of a run takes the target to be. A processor that Clang does not know counts as
/// the dialect's default one, and only AMD has a choice of wave.
Target resolveTarget(llvm::StringRef architecture, Dialect dialect, bool wantsWave64);

llvm::StringRef defaultArchitecture(Dialect dialect);

/// A command for several targets is parsed for the first. This macro lists the others, with a `+`
/// after each, so that no fix takes what one of them lacks.
constexpr llvm::StringRef OtherTargetsMacro = "__GPU_TIDY_OTHER_TARGETS__";

} // namespace clang::gputidy
