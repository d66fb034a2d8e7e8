#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace clang::gputidy {

/// What some text shows of the GPU, without parsing it.
struct GpuSigns {
  bool deviceCode = false;
  bool hip = false;
  bool cuda = false;

  void add(GpuSigns other);
};

/// One file's includes and signs. Comments and strings do not count.
struct Outline {
  struct Include {
    std::string name;
    bool isAngled = false;
    bool isConditional = false;
  };
  std::vector<Include> includes;
  GpuSigns signs;
  /// Those outside conditions. `#ifndef` is taken to hold, as it does in an include guard.
  GpuSigns sure;
  /// The offset of the first `__global__` outside a directive.
  std::optional<unsigned> firstKernel;
};

Outline outlineOf(llvm::StringRef text);

} // namespace clang::gputidy
