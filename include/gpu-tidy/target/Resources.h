#pragma once

#include "gpu-tidy/support/Archive.h"

#include <array>
#include <compare>

namespace clang::gputidy {

constexpr unsigned MostThreadsInBlock = 1024;

/// What one launch gives each block.
struct LaunchSize {
  /// The two are equal where the source shows the size.
  unsigned fewestThreads = 1;
  unsigned mostThreads = MostThreadsInBlock;
  std::optional<unsigned> dynamicSharedBytes;

  bool isKnown() const { return fewestThreads == mostThreads && dynamicSharedBytes; }
  auto operator<=>(const LaunchSize &) const = default;
};

/// What a compiler says that one kernel uses. Absent where it does not tell.
struct Resources {
  /// Such as "LLVM 22" or "nvcc 13.0".
  std::string compiler;
  std::string compilerVersion;
  std::optional<unsigned> vectorRegisters;
  std::optional<unsigned> accumulationRegisters;
  std::optional<unsigned> scalarRegisters;
  /// With the scalar ones.
  std::optional<unsigned> spilledRegisters;
  std::optional<unsigned> spilledScalarRegisters;
  std::optional<unsigned> spillStoreBytes;
  std::optional<unsigned> spillLoadBytes;
  std::optional<unsigned> scratchBytes;
  std::optional<unsigned> sharedBytes;
  std::optional<unsigned> codeBytes;
  /// The compiler's own occupancy, which knows no launch.
  std::optional<unsigned> mostWaves;

  struct Row {
    llvm::StringRef key;
    std::optional<unsigned> value;
  };
  std::array<Row, 9> rows() const;
};

/// Waves for each SIMD on AMD, and warps for each multiprocessor on NVIDIA.
struct Occupancy {
  unsigned waves = 0;
  /// What the processor can hold.
  unsigned mostWaves = 0;
  /// The launch with the fewest waves. What it does not show is taken at its best.
  LaunchSize launch;
  std::string limitedBy;

  /// The next step, and what all has to go for it. 0 waves when no saving would give one.
  unsigned nextWaves = 0;
  unsigned fewerVectorRegisters = 0;
  unsigned fewerScalarRegisters = 0;
  unsigned fewerSharedBytes = 0;
};

void transfer(Archive &archive, LaunchSize &it);
void transfer(Archive &archive, Resources &it);
void transfer(Archive &archive, Occupancy &it);

} // namespace clang::gputidy
