#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace clang::gputidy {

enum class Dialect : std::uint8_t { Hip, Cuda };

struct Target {
  Dialect vendor = Dialect::Hip;
  unsigned waveSize = 0;
};

/// Takes `gfx90a`, `gfx90a:xnack+` or `sm_80`. Nothing when Clang does not know the processor.
std::optional<Target> targetNamed(llvm::StringRef architecture);

llvm::StringRef defaultArchitecture(Dialect dialect);

} // namespace clang::gputidy
