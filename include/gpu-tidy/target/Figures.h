#pragma once

#include "gpu-tidy/support/Archive.h"

#include <array>

namespace clang::gputidy {

/// Static counts of one kernel's machine code. The first three are for one scope; the others are
/// for the whole kernel, and absent where the target's tools do not tell.
struct Figures {
  double instructions = 0;
  double memoryOperations = 0;
  double doubleOperations = 0;
  std::optional<double> vectorRegisters;
  std::optional<double> scalarRegisters;
  std::optional<double> spilledRegisters;
  std::optional<double> scratchBytes;
  std::optional<double> sharedBytes;
  /// Waves for each SIMD on AMD, and warps for each multiprocessor on NVIDIA.
  std::optional<double> occupancy;
  std::optional<double> codeBytes;

  struct Row {
    llvm::StringRef key;
    llvm::StringRef label;
    std::optional<double> value;
  };
  static constexpr size_t ScopedRows = 3;
  std::array<Row, 10> rows() const;
};

void transfer(Archive &archive, Figures &it);

} // namespace clang::gputidy
