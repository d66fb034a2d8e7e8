#pragma once

#include "gpu-tidy/program/Program.h"

#include <array>

namespace clang::gputidy {

/// The threads of a block along x, y and z.
struct BlockShape {
  enum class Source : std::uint8_t { Launch, LaunchBounds, Assumed };
  std::array<unsigned, 3> extents = {1, 1, 1};
  Source source = Source::Assumed;

  unsigned threads() const { return extents[0] * extents[1] * extents[2]; }
  /// `threadIdx` along the axis, for the thread with this number in the block.
  unsigned coordinate(unsigned thread, unsigned axis) const;
};

/// No block that runs the function is larger along each axis, in any launch in the file.
std::array<unsigned, 3> largestExtentsOf(const FunctionDecl &function, Program &program);

/// The same for any launch at all, by `__launch_bounds__` or the hardware.
std::array<unsigned, 3> boundExtentsOf(const FunctionDecl &function, Program &program);

/// From the largest launch in the file that shows it, else `__launch_bounds__`, else a usual shape
/// for the axes that the function and its callees use.
BlockShape blockShapeOf(const FunctionDecl &function, Program &program);

/// That one first, then those of the other launches. One that does not show its block gets a guess
/// if it may use an axis that the rest do not.
SmallVector<BlockShape> everyShapeOf(const FunctionDecl &function, Program &program);

/// The axes of `threadIdx` that a function and its callees name.
struct AxisUse {
  unsigned highest = 0;
  /// The highest that does more than number the block's threads.
  unsigned highestOwn = 0;

  /// That axis and those above come only as in `threadIdx.y * blockDim.x`, which suits a block
  /// without them too.
  bool isOnlyForRank(unsigned axis) const { return highest >= axis && highestOwn < axis; }
};

AxisUse axisUseOf(const FunctionDecl &function, Program &program);

} // namespace clang::gputidy
