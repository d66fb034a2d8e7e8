#pragma once

#include "gpu-tidy/findings/WavePicture.h"
#include "gpu-tidy/threads/AccessPattern.h"

// Words and pictures for what the lanes of a wave do.

namespace clang::gputidy {

/// As `AccessReport::laneStride` has it.
std::string laneStrideOf(const AccessPattern &pattern, const SampleWave &wave);

/// Such as "the first wave of a block of 16 x 16 threads, as launched".
std::string describe(const SampleWave &wave);

struct PictureRow {
  StringRef label;
  llvm::function_ref<std::string(const AccessPattern::Lane &)> cell;
};

/// A table of the first few lanes. Each line starts with a line break.
std::string pictureOf(const AccessPattern &pattern, ArrayRef<PictureRow> rows);

WavePicture waveOverSegments(const AccessPattern &pattern, const Target &target);
WavePicture waveOverBanks(const AccessPattern &pattern, const Target &target);

} // namespace clang::gputidy
