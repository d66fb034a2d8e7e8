#pragma once

#include "gpu-tidy/program/Program.h"
#include "gpu-tidy/target/Resources.h"

namespace clang::gputidy {

struct BlockSizes {
  LaunchSize size;
  /// The host's tests that narrowed it down, and the expressions whose values it rests on.
  SmallVector<const Expr *, 2> tests;
  SmallVector<const Expr *, 2> numbers;
};

/// How many threads a block of this launch can have, by its constants and by the `if` statements
/// that let control reach it.
BlockSizes blockSizesOf(const Launch &launch, Program &program);

/// The host tests an array or a `dim3` that the block is made from, so not every shape is possible.
bool isBlockTested(const Launch &launch);

/// Each different size once, or an unknown one where the file has no launch.
std::vector<LaunchSize> launchSizesOf(const FunctionDecl &kernel, Program &program);

} // namespace clang::gputidy
