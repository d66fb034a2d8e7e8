#pragma once

#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// What a stretch of code does.
struct Work {
  Counts counts;
  double loadedBytes = 0;
  double storedBytes = 0;
  double floatOperations = 0;

  void add(const Work &other);
};

/// For one instruction, by its name with all its suffixes.
Work workOfPtx(llvm::StringRef name);
Work workOfMachineCode(llvm::StringRef name);

} // namespace clang::gputidy
